"""Arithmetic, comparisons and functions of each element."""

from __future__ import annotations

from ..kinds import INT, NONE
from ..rows import Condition
from .conditions import (
    HAS_DIMS,
    NOT_COMPLEX,
    NOT_INTEGRAL,
    TWO_TENSORS,
    UNPROMOTED,
    alike,
    floating,
    given,
    literal,
    no_gradient,
    not_bool,
    not_tensor,
    number,
    of_kind,
)
from .rules import Rule, both, rule, table


def _arithmetic(symbol: str, *when: Condition) -> Rule:
    return rule(f"= {{input}} {symbol} {{other}}", alike("input", "other"), not_bool("input"), *when, any_dtype=True)


_THREE_ALIKE = alike("input", "tensor1", "tensor2")
_BOUNDS = "Paddle's gives a bound no gradient, and does not promote"
_NO_BOOL_EXPONENT = Condition("the exponent is no bool", lambda call: "bool" not in call.arguments["exponent"].sorts)


def _scaled(symbol: str) -> Rule:
    return rule(f"= {{input}} {symbol} {{other}} * {{alpha}}", alike("input", "other"), not_bool("input"))


RULES = both(
    {
        "sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh exp expm1 log log2 log10 log1p sqrt rsqrt "
        "erf erfinv reciprocal lgamma digamma sinc frac deg2rad rad2deg": rule("@$(x=input)", NOT_INTEGRAL),
        "floor ceil trunc sign square neg": rule("@$(x=input)", not_bool("input")),
        "abs isnan isinf isfinite logical_not clone conj angle": rule("@$(x=input)", any_dtype=True),
        "round": rule("@round(x=input)"),
        "nan_to_num": "@nan_to_num(x=input, nan, posinf, neginf)",
        "add": [_arithmetic("+"), _scaled("+"), rule("helpers.plus", not_bool("input"))],
        "sub subtract": [_arithmetic("-"), _scaled("-")],
        "mul multiply": [_arithmetic("*"), rule("helpers.mul", not_bool("input"), why=UNPROMOTED)],
        "true_divide": _arithmetic("/"),
        "div divide": [
            _arithmetic("/", literal("rounding_mode", None)),
            rule(
                "= {input} // {other}",
                given("rounding_mode"),
                literal("rounding_mode", "floor"),
                no_gradient("input"),
                no_gradient("other"),
                alike("input", "other"),
                HAS_DIMS,
            ),
            rule("helpers.div", why="Paddle's `//` passes gradients on, and its `/` does not round"),
        ],
        "remainder": rule("= {input} % {other}", alike("input", "other"), not_bool("input")),
        "pow": [
            rule("@pow(x=input, y=exponent)", floating("input"), number("exponent")),
            rule(
                "= {input} ** {exponent}", alike("input", "exponent"), _NO_BOOL_EXPONENT, NOT_COMPLEX, not_bool("input")
            ),
            rule("= {self} ** {exponent}", number("self"), NOT_COMPLEX),
            rule("helpers.pow", not_bool("input"), why="Paddle's gradient for complex numbers is wrong"),
        ],
        **{
            name: rule(f"= {{input}} {symbol} {{other}}", alike("input", "other"))
            for name, symbol in {
                "eq": "==",
                "ne": "!=",
                "lt less": "<",
                "le less_equal": "<=",
                "gt greater": ">",
                "ge greater_equal": ">=",
            }.items()
        },
        "logical_and logical_or logical_xor": rule("@$(x=input, y=other)", alike("input", "other")),
        "maximum minimum": [rule("@$(x=input, y=other)", alike("input", "other")), rule("helpers.$", why=UNPROMOTED)],
        "fmod": rule("helpers.fmod", alike("input", "other"), not_bool("input"), why="Paddle's has the divisor's sign"),
        "atan2 logaddexp hypot": rule("paddle.$(x=input, y=other)", alike("input", "other"), NOT_INTEGRAL),
        "isclose": "@isclose(x=input, y=other, rtol, atol, equal_nan)",
        "clamp clip": [
            rule("@clip(x=input, min, max)", NOT_INTEGRAL, not_tensor("min"), not_tensor("max")),
            rule(
                "@clip(x=input, min, max)",
                of_kind("min", INT | NONE, "an integer"),
                of_kind("max", INT | NONE, "an integer"),
                not_bool("input"),
            ),
            rule("helpers.clamp", not_bool("input"), why=_BOUNDS),
        ],
        **{
            f"clamp_{side}": [
                rule(f"@clip(x=input, *, {side})", NOT_INTEGRAL, not_tensor(side)),
                rule("helpers.$", not_bool("input"), why=_BOUNDS),
            ]
            for side in ("min", "max")
        },
        "lerp": [
            rule("@lerp(x=input, y=end, weight)", alike("input", "end"), no_gradient("weight")),
            rule("helpers.lerp", why="Paddle's gives the weight no gradient"),
        ],
        "relu": rule("F.relu(x=input)", NOT_INTEGRAL),
        **{
            name: [
                rule(f"= {{input}} + {{tensor1}} {symbol} {{tensor2}}{scale}", _THREE_ALIKE, not_bool("input"))
                for scale in ("", " * {value}")
            ]
            for name, symbol in (("addcmul", "*"), ("addcdiv", "/"))
        },
        "floor_divide": _arithmetic("//", HAS_DIMS),
        "bitwise_and bitwise_or bitwise_xor": rule("@$(x=input, y=other)", *TWO_TENSORS),
        "bitwise_not isposinf isneginf": rule("@$(x=input)"),
        "exp2": rule("= 2.0 ** {input}", NOT_INTEGRAL),
        "logit": rule("@logit(x=input)", NOT_INTEGRAL),
        "detach": rule("= {input}.detach()", any_dtype=True),
    }
)
RULES |= table(
    "torch.",
    {
        "sigmoid": rule("F.sigmoid(x=input)", NOT_INTEGRAL),
        "complex": rule("paddle.complex(real, imag)"),
        "polar": rule("paddle.polar(abs, angle)"),
        "special.expit": rule("F.sigmoid(x=input)", NOT_INTEGRAL),
        "special.gammaln": rule("paddle.lgamma(x=input)", NOT_INTEGRAL),
    },
)
RULES |= {
    f"torch.special.{name}": RULES[f"torch.{name}"]
    for name in ("digamma", "erf", "erfinv", "exp2", "expm1", "log1p", "logit", "sinc")
}

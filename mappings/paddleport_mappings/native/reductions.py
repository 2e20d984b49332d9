"""Sums, extremes, norms and sorting."""

from __future__ import annotations

from ..rows import Condition
from .conditions import (
    COMPLEX,
    HAS_DIMS,
    NOT_COMPLEX,
    NOT_INTEGRAL,
    NOT_SMALL,
    SEEMS_NO_MASK,
    SOME_DIMS,
    TWO_TENSORS,
    alike,
    given,
    integer,
    never,
    no_gradient,
    not_bool,
    not_integral,
    not_rank,
    number,
    other_than,
    rank,
    tensor,
)
from .rules import both, rule, table

_AT_ZERO = "Paddle's gradient at a zero is wrong"
_UNNAMED = "Paddle's results have no names"
_REDUCED = "x=input, axis=dim, keepdim"
_NAMES_A_DIMENSION = Condition(
    "`unbiased` is not passed alone",
    lambda call: "dim" in call.arguments or "unbiased" not in call.arguments.keys() - call.keywords,
)

_IS_A_DIMENSION = Condition(
    "dim is no second tensor", lambda call: "dim" in call.keywords or integer("dim").holds(call)
)

RULES = both(
    {
        "allclose": rule("helpers.allclose", why="Paddle returns a tensor, and does not broadcast"),
        "equal": rule("paddle.compat.equal(input, other)", alike("input", "other")),
        "softmax": rule("@softmax(input, dim, dtype)"),
        "log_softmax": rule("helpers.log_softmax", why="Paddle's stops at -64, even for a score of -inf"),
        "sum": [
            rule("@sum(x=input, axis=dim, *, keepdim)", NOT_SMALL, SOME_DIMS, any_dtype=True),
            rule(
                "helpers.sum", why="Paddle sums small integers in their own dtype, where they overflow", any_dtype=True
            ),
        ],
        "mean": rule(f"@mean({_REDUCED})", any_dtype=True),
        "amax amin all any logsumexp": rule(f"@$({_REDUCED})", SOME_DIMS),
        "argmax argmin": rule(f"@$({_REDUCED})", not_bool("input"), HAS_DIMS),
        "prod": [
            rule(f"@prod({_REDUCED})", no_gradient("input"), NOT_SMALL, not_bool("input")),
            rule("helpers.prod", HAS_DIMS, why=_AT_ZERO),
        ],
        "var": [
            rule("@$(x=input, axis=dim, unbiased, keepdim)", NOT_COMPLEX, SOME_DIMS, _NAMES_A_DIMENSION),
            rule("helpers.var", SOME_DIMS, _NAMES_A_DIMENSION, why="Paddle's takes no complex numbers"),
        ],
        "std": [
            rule(
                "@$(x=input, axis=dim, unbiased, keepdim)",
                NOT_COMPLEX,
                SOME_DIMS,
                _NAMES_A_DIMENSION,
                no_gradient("input"),
            ),
            rule(
                "helpers.std",
                SOME_DIMS,
                _NAMES_A_DIMENSION,
                why="for equal values, Paddle's gradient is NaN",
            ),
        ],
        "count_nonzero": "@count_nonzero(x=input, axis=dim)",
        "cumsum": [
            rule("@cumsum(x=input, axis=dim, dtype)", NOT_SMALL, not_bool("input"), SEEMS_NO_MASK),
            rule(
                "helpers.cumsum", why="Paddle has no kernel for masks, and lets small integers overflow", any_dtype=True
            ),
        ],
        "cummax cummin": rule("helpers.$", not_bool("input"), HAS_DIMS, why=_UNNAMED),
        "cumprod": [
            rule("@cumprod(x=input, dim)", NOT_INTEGRAL, no_gradient("input")),
            rule("helpers.cumprod", NOT_INTEGRAL, HAS_DIMS, why=_AT_ZERO),
        ],
        "norm": [
            rule("@norm(x=input, *, axis=dim, keepdim)", integer("dim"), NOT_COMPLEX, HAS_DIMS),
            rule(
                "paddle.linalg.vector_norm(x=input, p, axis=dim, keepdim)",
                given("p"),
                number("p"),
                other_than("p", 0),
                NOT_COMPLEX,
                HAS_DIMS,
            ),
            rule("helpers.norm"),
        ],
        "max min": [
            rule("@$(x=input)", not_bool("input"), no_gradient("input")),
            rule(
                "@a$(x=input)",
                not_bool("input"),
                tensor("input"),
                why="Paddle gives each of several equal values the whole gradient",
            ),
            rule("paddle.compat.$(input, dim, keepdim)", given("dim"), _IS_A_DIMENSION, not_bool("input"), HAS_DIMS),
            rule("paddle.$imum(x=input, y=other)", given("other"), *TWO_TENSORS),
            rule("helpers.$", not_bool("input"), why="Paddle's returns no indices"),
        ],
        "median": [
            rule("paddle.compat.median(input, dim, keepdim)", no_gradient("input"), NOT_INTEGRAL, HAS_DIMS),
            rule("helpers.median", not_bool("input"), HAS_DIMS, why="Paddle's gradient goes to other elements"),
        ],
        "kthvalue": rule("helpers.kthvalue", not_bool("input"), HAS_DIMS),
        "sort": [
            rule("paddle.compat.sort(input, dim, descending, stable)", not_bool("input")),
            rule("helpers.sort", not_bool("input"), why="Paddle's returns no indices"),
        ],
        "argsort": rule("@argsort(x=input, axis=dim, descending, stable)", not_bool("input")),
        "topk": rule("@topk(x=input, k, axis=dim, largest, sorted)", other_than("k", 0)),
        "unique": [
            rule(
                "paddle.unique(x=input, *, return_inverse, return_counts, ~sorted)", rank("input", 1), not_bool("input")
            ),
            rule("helpers.unique", not_bool("input"), HAS_DIMS, why="Paddle's inverse is flat"),
        ],
        "unique_consecutive": rule("paddle.unique_consecutive(x=input, *, return_counts)", not_bool("input"), HAS_DIMS),
        "nansum": rule("@nansum(x=input, axis=dim, *, keepdim)", NOT_INTEGRAL, SOME_DIMS, no_gradient("input")),
        "nanmean": rule(f"@nanmean({_REDUCED})", SOME_DIMS, no_gradient("input")),
        "logcumsumexp": rule("@logcumsumexp(x=input, axis=dim)", NOT_INTEGRAL, HAS_DIMS),
        "quantile": rule("@quantile(x=input, q, axis=dim, keepdim)", number("q"), HAS_DIMS),
        "dist": rule("@dist(x=input, y=other)", alike("input", "other")),
        "bincount": rule("@bincount(x=input, weights, minlength)"),
    }
)
RULES |= table(
    "torch.",
    {
        "softmax": rule("F.softmax(x=input, axis=dim, dtype)"),
        "cdist": rule("helpers.cdist"),
        "var_mean std_mean": rule("helpers.$", _NAMES_A_DIMENSION, SOME_DIMS),
        "linalg.norm": [
            rule("paddle.linalg.norm(x=input, *, axis=dim, keepdim)", integer("dim"), NOT_COMPLEX, HAS_DIMS),
            rule("helpers.linalg_norm", other_than("ord", 0), why="Paddle's takes a matrix norm in other cases"),
        ],
        "linalg.vector_norm": [
            rule(
                "paddle.linalg.vector_norm(x, p=ord, axis=dim, keepdim)",
                never(COMPLEX, "complex numbers", "x"),
                other_than("ord", 0),
                not_rank("x", 0),
            ),
            rule("helpers.norm(input=x, p=ord, dim, keepdim)", other_than("ord", 0)),
        ],
        "linalg.matrix_norm": rule(
            "paddle.linalg.vector_norm(x=A, *, axis=dim|(-2, -1), keepdim)", never(COMPLEX, "complex numbers", "A")
        ),
        "trapezoid trapz": rule("paddle.trapezoid(y, x, *, dx, axis=dim)", not_integral("y"), alike("y", "x")),
    },
)

"""Methods with no function of the same name: casts, views and writes in place."""

from __future__ import annotations

import re

from ..kinds import DTYPE, NUMBER, SEQUENCES, STRING, only
from ..rows import Call, Condition
from . import habits
from .conditions import (
    CHECKED,
    COPIES,
    HAS_DIMS,
    NOT_INTEGRAL,
    SAFE_WRITE,
    TRUSTED,
    TWO_TENSORS,
    UNWRITTEN,
    dtype_among,
    given,
    integer,
    lacks,
    never,
    no_gradient,
    not_bool,
    not_rank,
    not_tensor,
    number,
    of_kind,
    other_than,
)
from .rules import rule, table

# Paddle's methods that know `dim` too, so that a call can stay as it is where the receiver may be no tensor.
_KNOW_DIM = """mean sum argmax argmin amax amin all any logsumexp var prod cumsum squeeze unsqueeze flatten norm chunk
topk argsort repeat_interleave unbind roll"""
TAKE_TORCHS_KEYWORDS = frozenset(_KNOW_DIM.split())
_CUTS_GRADIENT = "Paddle lets gradients through a cast to integers"
_MOVE_CUTS = "Paddle's copy to another device cuts the gradient"
_KEEPS_ITS_GRADIENT = lacks(habits.MOVES_A_GRADIENT)
_INTEGER_DTYPES = ("long", "int", "bool", "byte", "short")
_INTEGER_NAMES = re.compile(r"torch\.(?:u?int\d*|long|short|bool)")


def _keeps_no_gradient_in_integers(call: Call) -> bool:
    named = (str(each.literal) for each in call.arguments.values() if each.kind == DTYPE)
    is_to_integers = any(map(_INTEGER_NAMES.fullmatch, named))
    return not is_to_integers or no_gradient("input").holds(call)


_TO_FLOATING = Condition("the dtype is floating, or the tensor has no gradient", _keeps_no_gradient_in_integers)
_ONLY_MOVES = Condition(
    "it asks for no copy or memory format", lambda call: not {"copy", "memory_format"} & set(call.arguments)
)
_NO_STRING = Condition("the dtype is no string", lambda call: call.arguments["dtype"].kind != STRING)
_SAME_SHAPE = Condition("the run saw no broadcasting", lambda call: call.is_of_one_shape)
_SEVERAL_SIZES = Condition(
    "it is given several sizes",
    lambda call: any(len(each.items or ()) > 1 and each.spread for each in call.arguments.values()),
)
_NO_ARRAY = Condition(
    "it is given no array or tensor",
    lambda call: all(
        only(each.kind, SEQUENCES | NUMBER)
        for name, it in call.arguments.items()
        if name != "input"
        for each in (it.items if it.spread and it.items else (it,))
    ),
)
_GIVEN_SIZES = Condition(
    "it is given sizes", lambda call: not any(each.kind == DTYPE for each in call.arguments.values())
)


def _names(tensor_class: str) -> Condition:
    def holds(call: Call) -> bool:
        node = call.arguments["dtype"].node
        return getattr(node, "attr", "") == tensor_class and getattr(node.value, "id", "") == "torch"

    return Condition(f"the type is torch.{tensor_class}", holds)


_BOTH_FLOAT32 = (dtype_among("input", "float32"), dtype_among("other", "float32"))
_IN_PLACE_ARITHMETIC = {
    "add_": (".add_(y=other)", ".add_(y={other} * {alpha})"),
    "sub_": (".subtract_(y=other)", ".subtract_(y={other} * {alpha})"),
    "mul_": (".multiply_(y=other)",),
    "div_": (".divide_(y=other)",),
}

RULES = table(
    "torch.Tensor.",
    {
        "dim ndimension item element_size is_floating_point is_complex is_contiguous detach float double "
        "half bfloat16 values requires_grad_ pin_memory new_zeros new_ones new_empty index": rule("", any_dtype=True),
        "cpu": [rule("", _KEEPS_ITS_GRADIENT, any_dtype=True), rule("helpers.cpu", any_dtype=True, why=_MOVE_CUTS)],
        "cuda": [
            rule("", _KEEPS_ITS_GRADIENT, any_dtype=True),
            rule("helpers.cuda", any_dtype=True, why=_MOVE_CUTS),
        ],
        "tolist": [
            rule("", never(frozenset({"bfloat16"}), "bfloat16"), any_dtype=True),
            rule("helpers.tolist", any_dtype=True, why="Paddle's gives the bits of bfloat16 values"),
        ],
        "size": [
            rule(each, any_dtype=True, why="`to_static` has no such method")
            for each in ("= {input}.shape[{dim}]", "= {input}.shape", "")
        ],
        "nelement": rule("= int({input}.numel())", any_dtype=True),
        "sigmoid": rule("", NOT_INTEGRAL),
        "numpy": rule(".numpy(~force)", UNWRITTEN, any_dtype=True, why=COPIES),
        "view": [
            rule("", _GIVEN_SIZES, TRUSTED, any_dtype=True),
            rule("helpers.view", _GIVEN_SIZES, why="Paddle's refuses an empty tensor", any_dtype=True),
        ],
        "reshape": rule("", other_than("shape", 0), any_dtype=True, why='to Paddle a 0 means "keep this size"'),
        "permute": rule("", any_dtype=True),
        "view_as reshape_as": rule(".reshape(shape={other}.shape)", any_dtype=True),
        "expand": rule("", UNWRITTEN, any_dtype=True, why=COPIES),
        "expand_as": rule(".expand(shape={other}.shape)", UNWRITTEN, any_dtype=True, why=COPIES),
        "repeat": rule("", other_than("repeats", 0), any_dtype=True),
        "contiguous": [
            rule(".contiguous(~memory_format)", UNWRITTEN, any_dtype=True),
            rule("helpers.contiguous", any_dtype=True, why="Paddle cuts the receiver from its base"),
        ],
        "new": [rule("helpers.new", each) for each in (UNWRITTEN, _SEVERAL_SIZES, _NO_ARRAY)],
        "stride": rule("", any_dtype=True),
        "triu_ tril_": rule(".$(diagonal)", SAFE_WRITE, no_gradient("input")),
        "fill_diagonal_": rule("helpers.$", SAFE_WRITE, any_dtype=True, why="Paddle's takes few dtypes"),
        "detach_": rule("", any_dtype=True),
        "unfold": [
            rule(".unfold(axis=dimension, size, step)", UNWRITTEN, HAS_DIMS, no_gradient("input")),
            rule("helpers.unfold", UNWRITTEN, HAS_DIMS, why="Paddle's gradient is wrong where windows overlap"),
        ],
        "where": rule("helpers.where_method", any_dtype=True, why="in Paddle the receiver is the condition"),
        **{
            name: [
                rule(f".{name}()", no_gradient("input"), any_dtype=True),
                rule(f".detach().{name}()", any_dtype=True, why=_CUTS_GRADIENT),
            ]
            for name in _INTEGER_DTYPES
        },
        "to": [
            rule("", _ONLY_MOVES, _TO_FLOATING, _KEEPS_ITS_GRADIENT, any_dtype=True),
            rule(
                ".detach().to(dtype)",
                given("dtype"),
                of_kind("dtype", DTYPE, "a dtype"),
                any_dtype=True,
                why=_CUTS_GRADIENT,
            ),
            rule("helpers.to", why=_CUTS_GRADIENT, any_dtype=True),
        ],
        "type": [
            rule(".astype(dtype)", given("dtype"), of_kind("dtype", DTYPE, "a dtype"), _TO_FLOATING, any_dtype=True),
            *(
                rule(
                    f".detach().cpu().{name.lower()}(~dtype)" if name != "Float" else ".cpu().float(~dtype)",
                    _names(f"{name}Tensor"),
                    any_dtype=True,
                )
                for name in ("Float", "Long", "Int", "Bool")
            ),
            rule(
                ".astype(dtype)",
                given("dtype"),
                lacks(habits.NAMES_TENSOR_TYPES),
                _TO_FLOATING,
                _NO_STRING,
                any_dtype=True,
            ),
            rule("helpers.cast", any_dtype=True, why="Paddle has no classes such as `FloatTensor`"),
        ],
        "type_as": [
            rule("", _KEEPS_ITS_GRADIENT, any_dtype=True),
            rule("helpers.to", any_dtype=True, why=_MOVE_CUTS),
            "",
        ],
        "new_full": rule(".new_full(size, fill_value, *, dtype, device, requires_grad)"),
        "new_tensor": rule("helpers.new_tensor", any_dtype=True),
        "backward": [
            rule(".backward(grad_tensor=gradient, retain_graph)", TRUSTED),
            rule(
                ".backward(grad_tensor=gradient, retain_graph=retain_graph|True)",
                why="Paddle frees the whole graph, even a cast that torch can go through again",
            ),
        ],
        "register_hook": rule("", CHECKED),
        "copy_": [
            rule(
                ".copy_(other, *, non_blocking)",
                SAFE_WRITE,
                CHECKED,
                no_gradient("input"),
                no_gradient("other"),
                *TWO_TENSORS,
                _SAME_SHAPE,
                any_dtype=True,
            ),
            rule(
                "helpers.copy_",
                SAFE_WRITE,
                why="Paddle's takes the source's shape, and passes no gradient",
                any_dtype=True,
            ),
        ],
        "zero_": [
            rule("", SAFE_WRITE, no_gradient("input")),
            rule("helpers.copy_(input, other=0)", SAFE_WRITE),
        ],
        "fill_": [
            rule(".fill_(value)", SAFE_WRITE, not_tensor("value"), no_gradient("input")),
            rule("helpers.copy_(input, other=value)", SAFE_WRITE),
        ],
        "uniform_": [
            rule(".uniform_(min=from_, max=to)", SAFE_WRITE),
            rule("", SAFE_WRITE, Condition("it has no keyword", lambda call: not call.keywords)),
        ],
        "exponential_": rule(".exponential_(lam=lambd)", SAFE_WRITE),
        "clamp_min_ clamp_max_": rule("helpers.$", SAFE_WRITE, not_bool("input")),
        "normal_": rule(".normal_(mean, std)", SAFE_WRITE),
        "clamp_ clip_": [
            rule(".clip_(min, max)", SAFE_WRITE, NOT_INTEGRAL, not_tensor("min"), not_tensor("max")),
            rule("helpers.clamp_", SAFE_WRITE, not_bool("input")),
        ],
        "bernoulli_": rule("helpers.$", SAFE_WRITE, any_dtype=True, why="Paddle's takes only floating tensors"),
        "index_copy_": rule("helpers.$", SAFE_WRITE, HAS_DIMS, not_rank("index", 0), not_bool("input")),
        "masked_fill_": rule(".masked_fill_(mask, value)", SAFE_WRITE, not_tensor("value")),
        "scatter_": rule("helpers.scatter_", SAFE_WRITE, not_rank("index", 0)),
        "scatter_add_": rule(".scatter_add_(dim, index, src)", SAFE_WRITE, not_bool("input"), not_rank("index", 0)),
        "index_add_": [
            rule(
                ".index_add_(index, axis=dim, value=source, alpha)",
                SAFE_WRITE,
                not_bool("input"),
                not_rank("index", 0),
                HAS_DIMS,
            ),
            rule(
                "helpers.index_add_",
                SAFE_WRITE,
                HAS_DIMS,
                why="Paddle has no kernel for complex numbers, masks or small integers",
                any_dtype=True,
            ),
        ],
        "lerp_": [
            rule(".lerp_(y=end, weight)", SAFE_WRITE, no_gradient("weight"), HAS_DIMS),
            rule("helpers.lerp_", SAFE_WRITE),
        ],
        "reciprocal_ exp_ sqrt_ tanh_ sigmoid_ floor_ ceil_ neg_ abs_ log_ log1p_ rsqrt_ erfinv_": rule(
            "", SAFE_WRITE, NOT_INTEGRAL
        ),
        "relu_": rule("F.relu_(x=input)", SAFE_WRITE, NOT_INTEGRAL),
        "unsqueeze_": ".unsqueeze_(axis=dim)",
        "squeeze_": rule(".squeeze_(axis=dim)", no_gradient("input"), integer("dim")),
        **{
            name: [
                *(rule(each, SAFE_WRITE, *TWO_TENSORS, *_BOTH_FLOAT32) for each in writes),
                *[rule(".scale_(scale=other)", SAFE_WRITE, _BOTH_FLOAT32[0], number("other"))] * (name == "mul_"),
                rule(f"helpers.{name}", SAFE_WRITE, why="Paddle's takes no number, and changes the tensor's dtype"),
            ]
            for name, writes in _IN_PLACE_ARITHMETIC.items()
        },
        "addcmul_ addcdiv_": rule("helpers.$", SAFE_WRITE),
        "pow_": rule("helpers.$", SAFE_WRITE, NOT_INTEGRAL),
    },
)

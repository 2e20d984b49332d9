"""Each member of Paddle's tensor that the runtime replaces, and why. A replacement acts the same for every caller.

A member stands here only if it means the same in Paddle and torch, or is an operator, whose uses cannot be found in
the source. Where Paddle's means something else, as `split` and `max` do, the converter rewrites the call.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from .._core import aliases, device_members, higher_order, leaves, registry
from .._core.grads import untracked_grad
from .._core.values import is_on_card
from .._ops.elementwise.complex_numbers import may_have_nan_gradient
from . import attributes, backward, copy_module, methods, operators, shortcuts, subscripts
from .corrections import corrected_mean, corrected_where, has_no_plain_values, is_bool, is_half_with_gradient, is_long

# From a member's name and Paddle's own, its replacement.
Make = Callable[[str, Any], Any]


class Replacement(NamedTuple):
    names: str
    make: Make
    why: str


def _by(member: Any) -> Make:
    return lambda name, native: member


def _of(wrap: Callable[[Any], Any]) -> Make:
    return lambda name, native: wrap(native)


def _with_shortcut(make: Make) -> Make:
    return lambda name, native: make(name, shortcuts.METHODS[name](native) if name in shortcuts.METHODS else native)


METHODS = (
    Replacement(
        "dim ndimension element_size is_floating_point is_complex item values indices new_zeros new_ones new_empty "
        "any all sin cos tanh sigmoid rsqrt floor isnan isfinite masked_fill flip long int byte bool",
        _with_shortcut(methods.completed),
        "Paddle refuses some dtypes, shapes and forms of argument that torch takes",
    ),
    Replacement(
        " ".join((*methods.VIEWS, *methods.COPIED_VIEWS)),
        methods.tracked_view,
        "Paddle forgets what a view was made from, so a write to one gives the other no gradient",
    ),
    Replacement("unbind", methods.tracked_pieces, "Its pieces are views too"),
    Replacement(
        "float double half bfloat16 clone",
        _with_shortcut(methods.tracked_copy),
        "torch can run backward() through a copy twice, and a copy made under no_grad needs no gradient",
    ),
    Replacement(
        "to type_as cpu cuda",
        lambda name, native: methods.tracked_copy(name, device_members.moving(name, native)),
        "The same; and Paddle cuts the gradient where it moves a tensor to another device",
    ),
    Replacement(
        "contiguous is_contiguous",
        lambda name, native: registry.METHODS[name],
        "Paddle moves the receiver itself, which cuts a view from its base, and denies that an empty slice is in order",
    ),
    Replacement("repeat", methods.repeated, "Paddle takes too few counts, and has no gradient in half precision"),
    Replacement("sum", corrected_where(is_long), "Paddle's drifts over many float32 values"),
    Replacement("mean", _with_shortcut(corrected_mean), "The same; and it truncates the mean of integers"),
    Replacement("neg", corrected_where(is_bool), "Paddle returns a mask unchanged"),
    Replacement("tolist", corrected_where(has_no_plain_values), "Paddle gives the bits of bfloat16"),
    Replacement("log", corrected_where(is_half_with_gradient), "Paddle has no gradient in half precision on a CPU"),
    Replacement("square", corrected_where(higher_order.may_need), "Paddle lacks higher derivatives"),
    Replacement(
        "amax amin",
        corrected_where(lambda x: higher_order.may_need(x) or is_on_card(x) or 0 in x.shape),
        "The same; and the maximum of nothing is a number, as on a GPU that of -inf may be",
    ),
)
OPERATORS = (
    Replacement(
        " ".join(operators.BINARY),
        operators.corrected_operator,
        "Paddle refuses mixed dtypes, and misreads some operands: see misread_operands.py",
    ),
    Replacement("__neg__", corrected_where(is_bool), "Paddle returns a mask unchanged"),
    Replacement("__pos__ __invert__", operators.completed_unary, "Paddle refuses some dtypes"),
    Replacement(
        "__abs__", corrected_where(may_have_nan_gradient), "Paddle's gradient at NaN is NaN, even under a mask"
    ),
    Replacement("__bool__", _by(operators.truth), "To Paddle a negative or NaN tensor is false"),
    Replacement(
        "__float__ __int__ __index__ __complex__ __len__",
        _with_shortcut(operators.completed_conversion),
        "Paddle refuses a vector of one element, raises other errors, and truncates a float that is used as an index",
    ),
    Replacement("__getitem__", _by(subscripts.getitem), "Paddle checks no index, and misplaces dimensions"),
    Replacement("__setitem__", _by(subscripts.setitem), "Paddle checks no index, and would write to other memory"),
)
OTHERS = (
    Replacement("T mT", attributes.transposing, "They are views"),
    Replacement(
        "device is_cuda",
        lambda name, native: device_members.PROPERTIES[name],
        'Paddle\'s device is a string, and only a GPU is "cuda" to it',
    ),
    Replacement("detach", _by(aliases.detached), "The alias must keep sharing its memory after a write"),
    Replacement("data", _of(attributes.aliased_data), "So must this one"),
    Replacement("grad", _of(untracked_grad), "Paddle's requires a gradient itself, so it cannot be written to"),
    Replacement("size", _by(attributes.SIZE), "Paddle's takes five times as long"),
    Replacement(
        "backward",
        _by(backward.run),
        "Errors and hooks need to know which pass is running; Paddle passes over a constant, "
        "and over the imaginary part of a loss",
    ),
    Replacement(
        "requires_grad",
        _of(attributes.watching_inputs),
        "A gradient by an input hints at higher derivatives; Paddle checks no assignment",
    ),
    Replacement("stop_gradient", _of(leaves.noting_flag), "Paddle's graph does not lead back to its leaves"),
    Replacement("__init__", _of(leaves.noting_constructor), "It makes leaves too"),
    Replacement("__deepcopy__", _by(copy_module.deep_copy), "Paddle drops the gradient, and separates views"),
)
REPLACED = {name: row for row in (*METHODS, *OPERATORS, *OTHERS) for name in row.names.split()}

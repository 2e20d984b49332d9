"""`Tensor.NAME(...)`. A method that Paddle has, and that no row calls plain, goes through the runtime.

A plain method gives torch's result whenever Paddle accepts the call. What Paddle refuses falls back to the runtime.
"""

from .attributes import READ
from .index import method_support
from .kinds import BOOL_TENSOR, DTYPE, FLOAT_TENSOR, INT, NUMBER, TENSOR, only
from .rows import Call, Condition, Plain, Row, Runtime, each

FLOATING_DTYPES = {f"torch.{name}" for name in ("float16", "bfloat16", "float32", "float64", "half", "float", "double")}


def _has_no_zero(call: Call) -> bool:
    sizes = [item for given in call.arguments.values() for item in given.items or (given,)]
    return not any(size.literal == 0 for size in sizes)


def _has_no_list_with_zero(call: Call) -> bool:
    """The runtime gives sizes that are written apart torch's meaning."""
    given = next(iter(call.arguments.values()), None)
    if given is None or given.spread or only(given.kind, INT):
        return True
    return given.items is not None and all(type(size.literal) is int and size.literal for size in given.items)


def _is_given_sizes(call: Call) -> bool:
    return not call.has("dtype", DTYPE)


def _is_plain_move_or_cast(call: Call) -> bool:
    dtype = call.arguments.get("dtype")
    to_integer = dtype is not None and str(dtype.literal).startswith("torch.") and dtype.literal not in FLOATING_DTYPES
    return call.complete and "copy" not in call.arguments and (not to_integer or call.receiver == BOOL_TENSOR)


def _needs_no_tuple(call: Call) -> bool:
    return "dim" in call.arguments or call.any_shape_serves


def _fills_number_by_mask(call: Call) -> bool:
    mask = call.arguments.get("mask")
    is_real = call.has("value", NUMBER) and not isinstance(call.arguments["value"].literal, complex)
    return is_real and mask is not None and mask.kind & TENSOR == BOOL_TENSOR


def _names_a_dimension(call: Call) -> bool:
    dim = call.arguments.get("dim")
    return call.complete and (dim is None or call.has("dim", INT) or len(dim.items or ()) == 1)


def _has_one_dims_argument(call: Call) -> bool:
    dims = call.arguments.get("dims")
    return call.complete and dims is not None and (not dims.spread or len(dims.items or ()) == 1)


ROWS: dict[str, Row] = {
    **each("dim ndimension item tolist element_size is_floating_point is_complex contiguous is_contiguous", Plain()),
    **each("permute transpose t flatten unflatten unsqueeze expand", Plain()),
    "view_as": Runtime("Paddle's view follows later changes to the shape of either tensor"),
    **each("clone detach float double half bfloat16 type_as cpu cuda values indices", Plain()),
    "repeat": Plain(
        Condition("no count is 0", _has_no_zero), "Paddle's second derivative of no copies ends the process"
    ),
    **each("new_zeros new_ones new_empty", Plain()),
    **each("mean amax amin any all", Plain()),
    **each("log sin cos tanh sigmoid rsqrt square neg floor isnan isfinite", Plain()),
    "view": Plain(Condition("it is given sizes", _is_given_sizes), "Paddle's view as another dtype keeps the gradient"),
    "reshape": Plain(
        Condition("the sizes are separate arguments, or cannot be 0", _has_no_list_with_zero),
        'to Paddle a 0 in a list means "keep this size"',
    ),
    "to": Plain(
        Condition("it names no integer dtype and asks for no copy", _is_plain_move_or_cast),
        "Paddle lets gradients through a cast to integers, and not through a copy",
    ),
    **each(
        "long int byte bool",
        Plain(
            Condition("the tensor is bool", lambda call: call.receiver == BOOL_TENSOR),
            "Paddle lets gradients through a cast to integers",
        ),
    ),
    "sum": Plain(
        Condition("the tensor is floating or bool", lambda call: only(call.receiver, FLOAT_TENSOR | BOOL_TENSOR)),
        "Paddle sums small integers in their own dtype, where they overflow",
    ),
    "backward": Plain(
        Condition(
            "no gradient is given and the tensor is proved a scalar",
            lambda call: call.passes_only("retain_graph") and call.has_scalar_receiver,
        ),
        "Paddle neither checks nor casts the gradient, and accepts a tensor of several elements",
    ),
    "masked_fill": Plain(
        Condition("the mask is bool and the value is a number", _fills_number_by_mask),
        "Paddle takes a mask of any dtype, and its gradient for a tensor value is wrong",
    ),
    "size": Plain(
        Condition(
            "it asks for one size, or the shape is only indexed, unpacked or compared with a tuple", _needs_no_tuple
        ),
        "Paddle's shape is a list",
    ),
    "squeeze": Plain(
        Condition("it names one dimension, or none", _names_a_dimension),
        "to Paddle an empty tuple means all, and a dimension may stand twice",
    ),
    "unbind": Plain(Condition("the result is unpacked", lambda call: call.unpacked), "Paddle returns a list"),
    "flip": Plain(
        Condition("the dimensions are one argument", _has_one_dims_argument), "Paddle flips only the first of several"
    ),
    **each("max min median", Runtime("Paddle returns no indices, and treats NaN and even counts in its own way")),
    **each("argmax argmin clamp clip relu sign", Runtime("Paddle treats NaN in another way")),
    **each("split", Runtime("Paddle takes the number of pieces, where torch takes their size")),
    **each("chunk", Runtime("Paddle needs equal pieces, and they are not views")),
    **each("numel allclose equal", Runtime("Paddle returns a tensor, where torch returns a Python value")),
    **each("add_ sub_ mul_ div_", Runtime("Paddle changes the tensor's dtype to that of the other operand")),
    **each("add sub mul div", Runtime("Paddle promotes bool and 0-d operands to other dtypes")),
    **each("softmax log_softmax", Runtime("Paddle gives a masked score a probability above zero")),
    "exp": Runtime("Paddle's result stays above zero where torch's underflows, even at -inf"),
    "sqrt": Runtime("Paddle misses the exact roots of perfect squares, and gives NaN at inf"),
    **each("eq ne", Runtime("Paddle takes floats less than 1e-15 apart to be equal")),
    "tile": Runtime("Paddle's second derivative is wrong"),
    **each("tril triu ceil expand_as", Runtime("Paddle has no second derivative")),
    "abs": Runtime("Paddle's gradient at NaN is NaN, even where a mask has dropped it"),
    "pow": Runtime("Paddle truncates a fractional power of integers"),
    "where": Runtime("in Paddle the receiver is the condition"),
    "copy_": Runtime("Paddle takes the source's shape, does not broadcast, and passes no gradient"),
    "numpy": Runtime("Paddle copies, where torch shares memory"),
}


def differs(member: str) -> bool:
    """Whether Paddle's tensor has a method or attribute of this name that may not act as torch's does."""
    row = ROWS.get(member) or READ.get(member)
    return method_support(member).in_paddle and not (isinstance(row, Plain) and not row.when)


# These are statements of their own, and read better as `rt.at(loss).backward()` than as a function.
KEEP_THEIR_RECEIVER = frozenset({"backward"})

# Names that Python's own containers and common libraries use far more often than tensors do.
COMMON_ELSEWHERE = frozenset({"values", "add", "sort", "resize", "put", "select", "scatter"})

# Methods of a tensor that arrays, strings or containers have too, and so say nothing of their receiver.
_ALSO_ON_OTHER_TYPES = """
    all any argmax argmin argsort clip conj conjugate cumprod cumsum diagonal dot flatten index item max mean min
    nonzero prod ravel repeat reshape round size split squeeze std sum swapaxes take tolist trace transpose type var
    view
"""
SHARED_WITH_OTHERS = COMMON_ELSEWHERE | frozenset(_ALSO_ON_OTHER_TYPES.split())

"""The common composite operations, as the aten operators that torch runs for them.

Each takes the arguments of its operation. It gives NotImplemented for a form that it does not cover.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable
from typing import Any

import paddle

from .. import _functions as ops
from .._core import overriding
from .._core.dims import as_ints, broadcast_shape, wrap_dim
from .._core.dtypes import Tensor
from .aten_operators import send


def _width(item: Any) -> int:
    return item.ndim if isinstance(item, Tensor) and item.dtype == paddle.bool else int(item is not None)


def _indexed(tensor: Any, index: Any) -> Any:
    """Integers and slices first, and then all index tensors at once."""
    items = [
        ops.as_tensor(each) if isinstance(each, list) else each for each in (index if type(index) is tuple else [index])
    ]
    start, dim, tensors = tensor, 0, {}
    for at, item in enumerate(items):
        if item is ...:
            dim = tensor.ndim - sum(map(_width, items[at + 1 :]))
        elif item is None:
            tensor, dim = send("unsqueeze", tensor, dim), dim + 1
        elif isinstance(item, slice):
            if item != slice(None):
                bounds = (None if each is None else int(each) for each in (item.start, item.stop))
                tensor = send("slice", tensor, dim, *bounds, int(item.step or 1))
            dim += 1
        elif isinstance(item, Tensor) and (item.ndim or item.dtype == paddle.bool):
            tensors[dim], dim = item, dim + _width(item)
        else:
            tensor = send("select", tensor, dim, int(item))
    if not tensors:
        return send("alias", tensor) if tensor is start else tensor
    covered = {first + n for first, item in tensors.items() for n in range(1, _width(item))}
    return send("index", tensor, [tensors.get(each) for each in range(max(tensors) + 1) if each not in covered])


def _narrow(input: Tensor, dim: int, start: Any, length: Any) -> Any:
    first = int(start) + input.shape[dim] * (int(start) < 0)
    return send("slice", input, dim, first, first + int(length))


def _reshape(input: Tensor, *sizes: Any, shape: Any = None) -> Any:
    """A wrapper counts as contiguous."""
    sizes = (list(as_ints(*sizes) if shape is None else shape),)
    return send("view", input, *sizes) if overriding.is_wrapper(input) else ops.reshape(input, *sizes)


def _flatten(input: Tensor, start_dim: int = 0, end_dim: int = -1) -> Any:
    first, last, shape = wrap_dim(start_dim, input.ndim), wrap_dim(end_dim, input.ndim), list(input.shape)
    if shape and first == last:
        return input
    return _reshape(input, [*shape[:first], math.prod(shape[first : last + 1]), *shape[last + 1 :]])


def _chunk(input: Tensor, chunks: int, dim: int = 0) -> Any:
    if not input.shape[dim]:
        return NotImplemented
    return tuple(send("split", input, -(-input.shape[dim] // chunks), *[dim] * bool(dim)))


def _split(input: Tensor, split_size: Any, dim: int = 0) -> Any:
    name = "split_with_sizes" if isinstance(split_size, (list, tuple)) else "split"
    return tuple(send(name, input, split_size, *[dim] * bool(dim)))


def _tensor_split(input: Tensor, sections: Any, dim: int = 0) -> Any:
    if isinstance(sections, Tensor):
        return NotImplemented
    if isinstance(sections, int):
        each, longer = divmod(input.shape[dim], sections)
        sections = [at * each + min(at, longer) for at in range(1, sections)]
    bounds = itertools.pairwise([0, *sections, input.shape[dim]])
    return tuple(send("slice", input, wrap_dim(dim, input.ndim), *pair) for pair in bounds)


def _diff(input: Tensor, n: int = 1, dim: int = -1, prepend: Any = None, append: Any = None) -> Any:
    if not n or input.dtype == paddle.bool:
        return NotImplemented
    if prepend is not None or append is not None:
        input = _cat([each for each in (prepend, input, append) if each is not None], dim)
    for _ in range(n):
        count = input.shape[dim] - 1
        earlier = _narrow(input, dim, 0, count)
        input = send("sub", _narrow(input, dim, 1, count), earlier)
    return input


def _cat(tensors: Any, dim: int) -> Any:
    return send("cat", list(tensors), *[dim] * bool(dim))


def _stacking(join: Callable[[Any], Any]) -> Callable[..., Any]:
    return lambda tensors: join(tensors) if all(each.ndim for each in tensors) else NotImplemented


def _argsort(input: Tensor, dim: int = -1, descending: bool = False, *, stable: bool | None = None) -> Any:
    if stable is not None:
        return send("sort.stable", input, stable=stable, dim=dim, descending=descending)[1]
    return send("sort", input, *([dim, True] if descending else [dim] * (dim != -1)))[1]


def _one_hot(input: Tensor, num_classes: int = -1) -> Any:
    """For a subclass torch compares with each class, and checks no range."""
    classes = send("_local_scalar_dense", send("max", input)) + 1 if num_classes == -1 else num_classes
    matches = send("eq", send("unsqueeze", input, -1), ops.arange(classes, device=input.device))
    return send("_to_copy", matches, dtype=paddle.int64)


def _pad(input: Tensor, pad: Any, mode: str = "constant", value: float | None = None) -> Any:
    return send("constant_pad_nd", input, list(pad), float(value or 0)) if mode == "constant" else NotImplemented


def _rows(input: Tensor) -> Any:
    return _reshape(input, [math.prod(input.shape[:-1]), input.shape[-1]])


def _matmul(input: Tensor, other: Tensor) -> Any:
    ranks = input.ndim, other.ndim
    if name := {(1, 1): "dot", (2, 1): "mv", (2, 2): "mm"}.get(ranks):
        return send(name, input, other)
    if ranks == (1, 2):
        return send("squeeze_", send("mm", send("unsqueeze", input, 0), other), 0)
    if min(ranks) == 0 or ranks[0] == 1:
        return NotImplemented
    if ranks[1] <= 2:
        product = send("mm" if ranks[1] == 2 else "mv", _rows(input), other)
        return send("_unsafe_view", product, [*input.shape[:-1], *other.shape[1:]])
    if ranks[0] == 2:  # torch transposes the other operand, to see if it should fold that one
        if not input.stop_gradient:
            return NotImplemented
        send("transpose", other, -2, -1)
    batch = broadcast_shape(input.shape[:-2], other.shape[:-2])
    left, right = (
        _reshape(send("expand", each, [*batch, *each.shape[-2:]]), [math.prod(batch), *each.shape[-2:]])
        for each in (input, other)
    )
    return send("_unsafe_view", send("bmm", left, right), [*batch, input.shape[-2], other.shape[-1]])


def _linear(input: Tensor, weight: Tensor, bias: Tensor | None = None) -> Any:
    if bias is None or weight.ndim != 2:
        product = _matmul(input, send("t", weight))
        return product if bias is None or product is NotImplemented else send("add_", product, bias)
    if input.ndim == 2:
        return send("addmm", bias, input, send("t", weight))
    rows = _rows(input)
    return _reshape(send("addmm", bias, rows, send("t", weight)), [*input.shape[:-1], weight.shape[0]])


def _embedding(
    input: Tensor,
    weight: Tensor,
    padding_idx: int | None = None,
    max_norm: float | None = None,
    norm_type: float = 2.0,
    scale_grad_by_freq: bool = False,
    sparse: bool = False,
) -> Any:
    if max_norm is not None:
        return NotImplemented
    options = [-1 if padding_idx is None else padding_idx % weight.shape[0], scale_grad_by_freq, sparse]
    while options and options[-1] == (-1, False, False)[len(options) - 1]:  # a handler is not passed the defaults
        options.pop()
    return send("embedding", weight, input, *options)


def _convolution(rank: int) -> Callable[..., Any]:
    def convolve(
        input: Tensor,
        weight: Tensor,
        bias: Tensor | None = None,
        stride: Any = 1,
        padding: Any = 0,
        dilation: Any = 1,
        groups: int = 1,
    ) -> Any:
        if isinstance(padding, str) or input.ndim != rank + 2:
            return NotImplemented
        steps = ((list(as_ints(each)) * rank)[:rank] for each in (stride, padding, dilation))
        return send("convolution", input, weight, bias, *steps, False, [0] * rank, groups)

    return convolve


def _normalizing(name: str) -> Callable[..., Any]:
    def normalize(input: Tensor, dim: int | None = None, dtype: Any = None) -> Any:
        return NotImplemented if dim is None or dtype is not None else send(name, input, dim, False)

    return normalize


def _renamed(name: str) -> Callable[..., Any]:
    return lambda *args, **kwargs: send(name, *args, **kwargs)


def _taking_sizes(name: str) -> Callable[..., Any]:
    def call(input: Tensor, *sizes: Any, **named: Any) -> Any:
        given = (*sizes, *named.values())
        return send(name, input, *(given if isinstance(given[0], paddle.dtype) else [list(as_ints(*given))]))

    return call


def _extreme(name: str) -> Callable[..., Any]:
    def call(input: Tensor, *args: Any, **kwargs: Any) -> Any:
        is_pairwise = any(isinstance(each, Tensor) for each in (*args[:1], kwargs.get("other")))
        return send(f"{name}imum" if is_pairwise else name, input, *args, **kwargs)

    return call


DECOMPOSITIONS: dict[str, Callable[..., Any]] = {
    "__getitem__": _indexed,
    "__rsub__": _renamed("rsub"),
    "__rtruediv__": lambda input, other: send("mul", send("reciprocal", input), other),
    "T": lambda input: send("permute", input, list(range(input.ndim))[::-1]),
    "mT": lambda input: send("transpose", input, -2, -1),
    "data": _renamed("detach"),
    "__iter__": lambda input: iter(send("unbind", input)),
    "argsort": _argsort,
    "chunk": _chunk,
    "diff": _diff,
    "fliplr": lambda input: send("flip", input, [1]),
    "flipud": lambda input: send("flip", input, [0]),
    "hstack": _stacking(lambda tensors: _cat(tensors, int(tensors[0].ndim > 1))),
    "vstack": _stacking(lambda tensors: _cat([send("unsqueeze", x, 0) if x.ndim == 1 else x for x in tensors], 0)),
    "one_hot": _one_hot,
    "pad": _pad,
    "tensor_split": _tensor_split,
    "embedding": _embedding,
    "expand_as": lambda input, other: send("expand", input, list(other.shape)),
    "flatten": _flatten,
    "item": _renamed("_local_scalar_dense"),
    "linear": _linear,
    "matmul": _matmul,
    "narrow": _narrow,
    "ravel": lambda input: _reshape(input, -1),
    "reshape": _reshape,
    "split": _split,
    "square": lambda input: send("pow", input, 2),
    **dict.fromkeys(("view_as", "reshape_as"), lambda input, other: _reshape(input, other.shape)),
    **dict.fromkeys(("__add__", "__radd__"), _renamed("add")),
    **dict.fromkeys(("__mul__", "__rmul__"), _renamed("mul")),
    **dict.fromkeys(("swapaxes", "swapdims"), _renamed("transpose")),
    **{name: _renamed(name.replace("true_divide", "div")) for name in ("true_divide", "true_divide_")},
    **{name: _normalizing(f"_{name}") for name in ("softmax", "log_softmax")},
    **{name: _taking_sizes(name) for name in ("view", "expand", "permute", "repeat", "flip")},
    **{name: _extreme(name) for name in ("max", "min")},
    **{f"conv{rank}d": _convolution(rank) for rank in (1, 2, 3)},
}

"""einops as it behaves on torch: its functions, `einops.layers.torch` and `einops._torch_specific`.

einops' own Paddle backend overflows small integers in sums, has other gradients for max, min and prod, reads a size of
0 as "keep" and promotes no dtypes. It stays as it is for Paddle's callers: a tensor of converted code is handed to
einops in a box, for which einops finds the backend below.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import einops
import paddle
from einops import EinopsError, __version__, parse_shape
from einops._backends import AbstractBackend
from einops.layers import RearrangeMixin, ReduceMixin
from einops.layers._einmix import _EinmixMixin

from .. import _functions as ops
from .. import method, nn
from .._core.dtypes import TENSOR_TYPES, Tensor
from .._core.registry import METHODS

__all__ = [
    "EinMix",
    "EinopsError",
    "Rearrange",
    "Reduce",
    "__version__",
    "allow_ops_in_compiled_graph",
    "asnumpy",
    "einsum",
    "pack",
    "parse_shape",
    "rearrange",
    "reduce",
    "repeat",
    "unpack",
]


class _Box:
    __slots__ = ("tensor",)

    def __init__(self, tensor: Tensor) -> None:
        self.tensor = tensor

    def __getitem__(self, index: Any) -> _Box:
        return _Box(self.tensor[index])


def _box(value: Any) -> Any:
    if isinstance(value, TENSOR_TYPES):
        return _Box(value)
    return [_box(item) for item in value] if isinstance(value, (list, tuple)) else value


def _unbox(value: Any) -> Any:
    return value.tensor if type(value) is _Box else value


class _Backend(AbstractBackend):
    framework_name = __name__

    def is_appropriate_type(self, tensor: Any) -> bool:
        return type(tensor) is _Box

    def is_float_type(self, x: _Box) -> bool:
        return x.tensor.is_floating_point()

    def shape(self, x: _Box) -> tuple[Any, ...]:
        return tuple(x.tensor.shape)

    def reshape(self, x: _Box, shape: Sequence[int]) -> _Box:
        return _Box(ops.reshape(x.tensor, shape))

    def transpose(self, x: _Box, axes: Sequence[int]) -> _Box:
        return _Box(ops.permute(x.tensor, axes))

    def reduce(self, x: _Box, operation: str, axes: Sequence[int]) -> _Box:
        tensor = x.tensor
        if operation != "prod":
            return _Box(METHODS[{"max": "amax", "min": "amin"}.get(operation, operation)](tensor, axes))
        for dim in sorted(axes, reverse=True):
            tensor = ops.prod(tensor, dim)
        return _Box(tensor)

    def add_axes(self, x: _Box, n_axes: int, pos2len: dict[int, int]) -> _Box:
        tensor = x.tensor[tuple(None if dim in pos2len else slice(None) for dim in range(n_axes))]
        return _Box(method.expand(tensor, [pos2len.get(dim, -1) for dim in range(n_axes)]))

    def stack_on_zeroth_dimension(self, tensors: list[_Box]) -> _Box:
        return _Box(ops.stack([_unbox(each) for each in tensors]))

    def concat(self, tensors: list[_Box], axis: int) -> _Box:
        return _Box(ops.cat([_unbox(each) for each in tensors], axis))

    def einsum(self, pattern: str, *x: _Box) -> _Box:
        return _Box(ops.einsum(pattern, *map(_unbox, x)))


def reduce(tensor: Any, pattern: str, reduction: str | Callable[..., Any], **axes_lengths: Any) -> Any:
    boxed = _box(tensor)
    if callable(reduction):  # it gets, and gives, a bare tensor
        return _unbox(einops.reduce(boxed, pattern, lambda x, axes: _box(reduction(_unbox(x), axes)), **axes_lengths))
    return _unbox(einops.reduce(boxed, pattern, reduction, **axes_lengths))


def rearrange(tensor: Any, pattern: str, **axes_lengths: Any) -> Any:
    return _unbox(einops.rearrange(_box(tensor), pattern, **axes_lengths))


def repeat(tensor: Any, pattern: str, **axes_lengths: Any) -> Any:
    return _unbox(einops.repeat(_box(tensor), pattern, **axes_lengths))


def einsum(*tensors_and_pattern: Any) -> Any:
    return _unbox(einops.einsum(*map(_box, tensors_and_pattern)))


def pack(tensors: Sequence[Any], pattern: str) -> tuple[Any, list[Any]]:
    packed, shapes = einops.pack([_box(each) for each in tensors], pattern)
    return _unbox(packed), shapes


def unpack(tensor: Any, packed_shapes: list[Any], pattern: str) -> list[Any]:
    return [_unbox(piece) for piece in einops.unpack(_box(tensor), packed_shapes, pattern)]


def asnumpy(tensor: Any) -> Any:
    return method.numpy(tensor.detach().cpu()) if isinstance(tensor, TENSOR_TYPES) else einops.asnumpy(tensor)


def allow_ops_in_compiled_graph() -> None:
    """Paddle's tracer runs einops as it is, so there is nothing to register."""


class Rearrange(RearrangeMixin, nn.Module):
    def forward(self, input: Tensor) -> Tensor:
        return rearrange(input, self.pattern, **self.axes_lengths)


class Reduce(ReduceMixin, nn.Module):
    def forward(self, input: Tensor) -> Tensor:
        return reduce(input, self.pattern, self.reduction, **self.axes_lengths)


def _uniform(shape: Sequence[int], bound: float) -> Tensor:
    return nn.Parameter(method.uniform_(paddle.empty(shape), -bound, bound))


class EinMix(_EinmixMixin, nn.Module):
    def _create_parameters(self, weight_shape: Any, weight_bound: float, bias_shape: Any, bias_bound: float) -> None:
        self.weight = _uniform(weight_shape, weight_bound)
        self.bias = None if bias_shape is None else _uniform(bias_shape, bias_bound)

    def _create_rearrange_layers(self, before: Any, lengths_before: Any, after: Any, lengths_after: Any) -> None:
        self.pre_rearrange = before and Rearrange(before, **lengths_before)
        self.post_rearrange = after and Rearrange(after, **lengths_after)

    def forward(self, input: Tensor) -> Tensor:
        split = self.pre_rearrange(input) if self.pre_rearrange else input
        mixed = ops.einsum(self.einsum_pattern, split, self.weight)
        mixed = mixed if self.bias is None else ops.add_(mixed, self.bias)
        return self.post_rearrange(mixed) if self.post_rearrange else mixed

"""Finite differences and the trapezoidal rule."""

from __future__ import annotations

from typing import Any

import paddle

from ..._core.dims import Dims, as_int, empty_result, is_empty, is_open, wrap_dim, wrap_dims
from ..._core.dtypes import BOOL, INTEGER, Tensor, is_tensor, kind
from ..._core.promotion import to_floating
from ..._core.registry import op
from ..._core.scattering import along
from ..elementwise.arithmetic import add, div, mul, sub
from ..elementwise.logic import logical_xor
from ..joining import cat
from .axes import part
from .scans import cumsum
from .sums import total


def _neighbours(x: Tensor, dim: int) -> tuple[Tensor, Tensor]:
    """Each element's successor, and the element."""
    if is_empty(x) or x.shape[dim] == 1:
        shape = [max(size - 1, 0) if axis == dim else size for axis, size in enumerate(x.shape)]
        return empty_result(shape, x.dtype, x), empty_result(shape, x.dtype, x)
    return part(x, dim, 1), part(x, dim, 0, -1)


@op()
def diff(
    input: Tensor, n: int = 1, dim: int = -1, prepend: Tensor | None = None, append: Tensor | None = None
) -> Tensor:
    if not input.ndim or as_int(n) < 0:
        raise RuntimeError("diff takes neither a 0-d tensor nor a negative n")
    if not n:
        return paddle.assign(input)
    dim, pieces = wrap_dim(dim, input.ndim), [each for each in (prepend, input, append) if each is not None]
    result = cat(pieces, dim) if len(pieces) > 1 else input
    for _ in range(n if is_open(size := result.shape[dim]) else min(n, size)):
        result = (logical_xor if kind(result.dtype) == BOOL else sub)(*_neighbours(result, dim))
    return result


def _trapezoids(y: Tensor, x: Tensor | None, dx: Any, dim: int) -> Tensor:
    if any(kind(each.dtype) == BOOL for each in (y, x) if each is not None):
        raise RuntimeError("trapezoid takes no bool tensors")
    if x is not None:
        if x.ndim == 1 and x.shape[0] != y.shape[dim]:
            raise RuntimeError("trapezoid needs x and y of one length along dim")
        added = [axis for axis in range(y.ndim) if axis != dim] if x.ndim == 1 else range(y.ndim - x.ndim)
        for axis in added:
            x = paddle.unsqueeze(x, axis)
        dx = sub(*_neighbours(x, dim))
    return div(mul(add(*_neighbours(y, dim)), dx), 2)


@op(aliases=["trapz"], method=False)
def trapezoid(y: Tensor, x: Tensor | None = None, *, dx: Any = 1, dim: int = -1) -> Tensor:
    dim = wrap_dim(dim, y.ndim)
    if not y.shape[dim]:
        return total(y, dim)
    widens = x is None and kind(y.dtype) == INTEGER  # as in torch, only this form cannot overflow
    return total(_trapezoids(to_floating(y) if widens else y, x, dx, dim), dim)


@op(method=False)
def cumulative_trapezoid(y: Tensor, x: Tensor | None = None, *, dx: Any = 1, dim: int = -1) -> Tensor:
    dim = wrap_dim(dim, y.ndim)
    return cumsum(_trapezoids(y, x, dx, dim), dim)


def _derivative(values: Tensor, spacing: Any, dim: int, edge_order: int) -> Tensor:
    """The slope of the parabola through each point and its neighbours."""
    if values.shape[dim] <= edge_order:
        raise RuntimeError("gradient needs more than edge_order points along each dimension")
    if is_tensor(spacing) and spacing.ndim:
        if list(spacing.shape) != [values.shape[dim]]:
            raise RuntimeError("torch.gradient expected a vector with one coordinate for each element")
        steps = along(diff(spacing), dim, values.ndim)
    else:
        steps = along(mul(paddle.ones([values.shape[dim] - 1], values.dtype), spacing), dim, values.ndim)
    slopes = div(diff(values, 1, dim), steps)
    first, last = part(slopes, dim, 0, 1), part(slopes, dim, -1)
    bends = div(diff(slopes, 1, dim), add(*_neighbours(steps, dim)))
    inner = add(_neighbours(slopes, dim)[1], mul(bends, _neighbours(steps, dim)[1]))
    if edge_order == 2:
        first = sub(first, mul(part(bends, dim, 0, 1), part(steps, dim, 0, 1)))
        last = add(last, mul(part(bends, dim, -1), part(steps, dim, -1)))
    return cat([first, inner, last], dim)


@op(method=False)
def gradient(input: Tensor, *, spacing: Any = 1, dim: Dims = None, edge_order: int = 1) -> tuple[Tensor, ...]:
    if edge_order not in (1, 2):
        raise RuntimeError("torch.gradient only supports edge_order=1 and edge_order=2.")
    if input.dtype == paddle.uint8:
        raise RuntimeError("torch.gradient does not support uint8 input.")
    dims = range(input.ndim) if dim is None else wrap_dims(dim, input.ndim)
    spacings = spacing if isinstance(spacing, (list, tuple)) else [1 if spacing is None else spacing] * len(dims)
    if len(spacings) != len(dims):
        raise RuntimeError(f"torch.gradient expected one spacing for each of {len(dims)} dims, but got {len(spacings)}")
    return tuple(_derivative(to_floating(input), each, axis, edge_order) for each, axis in zip(spacings, dims))

"""Checks of operations. Some are large, because an accelerator chooses its kernel by size."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

from .. import _functions as ops
from .. import fft, linalg, method
from .._core.dtypes import Tensor
from ..nn import functional as F
from .data import Check, Data


def _of(function: Callable[..., Any], *shapes: tuple[int, ...], low: float = -1.0) -> Check:
    return lambda data: function(*(data(*shape, low=low) for shape in shapes))


def _each(functions: list[Callable[..., Any]], *shapes: tuple[int, ...], low: float = -1.0) -> dict[str, Check]:
    return {function.__name__: _of(function, *shapes, low=low) for function in functions}


def _along(function: Callable[..., Any], dim: int, *shape: int) -> Check:
    return lambda data: function(data(*shape), dim)


def _extremes(data: Data) -> Tensor:
    return data.given([[0, -200, -math.inf, 1], [math.nan, 2, math.inf, -1]])


def _definite(data: Data) -> Tensor:
    return (square := data(4, 4)) @ square.T + ops.eye(4, dtype=data.dtype, device=data.device)


def _assigned(data: Data) -> Tensor:
    x = data(5, 6) * 1
    method.copy_(x[1:3, ::2], data(2, 3))
    method.add_(x.T[4], data(5))
    method.index_put_(x, (data.index(5, 4), data.index(6, 4)), data(4), True)
    return method.masked_fill_(x, data.mask(5, 6), 0.5)


def _written_through_views(data: Data) -> list[Tensor]:
    x = data.constant(4, 6)
    column, flat = x[:, 1], x.detach().view(-1)
    method.mul_(column, 2)
    method.fill_(flat[3:9], 0.25)
    method.copy_(x.T[2:4], data.constant(2, 4))
    return [x, column, flat]


_UNARY = [ops.abs, ops.neg, ops.exp, ops.expm1, ops.sin, ops.cos, ops.tan, ops.tanh, ops.sigmoid, ops.erf, ops.atan]
_UNARY += [ops.square, ops.sign, ops.floor, ops.ceil, ops.round, ops.trunc]
_ACTIVATIONS = [F.relu, F.relu6, F.gelu, F.silu, F.mish, F.elu, F.selu, F.leaky_relu, F.softplus, F.hardswish, F.glu]
_ON_POSITIVES = [ops.log, ops.log2, ops.log1p, ops.sqrt, ops.rsqrt, ops.reciprocal]
_BINARY = [ops.add, ops.sub, ops.mul, ops.div, ops.atan2, ops.maximum, ops.minimum, ops.logaddexp, ops.eq, ops.lt]
_ALONG: list[Any] = [ops.sum, ops.mean, ops.var, ops.std, ops.logsumexp, ops.softmax, ops.log_softmax, ops.cumsum]
_CHOOSING: list[Any] = [ops.max, ops.min, ops.amax, ops.argmax, ops.argmin, ops.median, ops.sort, ops.cummax, ops.prod]

# These run in half precision too.
OPERATIONS: dict[str, Check] = {
    **_each([*_UNARY, *_ACTIVATIONS], (6, 8)),
    **_each(_ON_POSITIVES, (6, 8), low=0.25),
    **_each(_BINARY, (3, 1, 5), (4, 5)),
    **{f"{each.__name__} over {dim}": _along(each, dim, 4, 5, 6) for each in (*_ALONG, *_CHOOSING) for dim in (0, 2)},
    **{f"{each.__name__} over 3000": _along(each, 1, 3, 3000) for each in _ALONG[:-1]},
    "pow": _of(ops.pow, (4, 5), (5,), low=0.25),
    "operators": lambda data: (2 - data(3, 4)) * data(4) / 3 + data(3, 1) ** 2,
    "matmul": _of(ops.matmul, (2, 3, 40, 64), (64, 24)),
    "matmul of vectors": _of(ops.matmul, (64,), (64,)),
    "einsum": lambda data: ops.einsum("bij,bkj->bki", data(2, 3, 4), data(2, 5, 4)),
    "addmm": _of(ops.addmm, (5,), (3, 4), (4, 5)),
    "norm": lambda data: [ops.norm(data(4, 5)), ops.norm(data(4, 5), 1, 1), F.normalize(data(4, 5))],
    "topk": lambda data: ops.topk(data(2, 100), 5),
    "clamp": lambda data: ops.clamp(data(5, 5), -0.5, 0.25),
    "where": lambda data: ops.where(data.mask(4, 5), data(4, 5), data(5)),
    "cat and split": lambda data: ops.split(ops.cat([data(2, 3), data(4, 3)]), [1, 5]),
    "stack": lambda data: ops.stack([data(2, 3), data(2, 3)], 1),
    "flip and roll": lambda data: ops.roll(ops.flip(data(3, 4), [1]), 1, 0),
    "repeat": lambda data: [method.repeat(data(2, 3), 2, 2), ops.repeat_interleave(data(2, 3), 2, 1)],
    "tril": _of(ops.tril, (4, 5)),
    "strided operands": lambda data: ops.tanh(data(6, 8).T[1::2]).reshape(-1) + data(48)[::2],
    "indexing": lambda data: [data(5, 6)[data.index(5, 7) - 2], data(5, 6)[:, data.index(6, 2, 2)]],
    "indexing by a mask": lambda data: data(5, 6)[data.mask(5, 6)],
    "gather": lambda data: ops.gather(data(4, 5), 1, data.index(5, 4, 8)),
    "scatter_add": lambda data: ops.scatter_add(data(4, 5), 1, data.index(5, 4, 8), data(4, 8)),
    "index_add": lambda data: ops.index_add(data(4, 5), 0, data.index(4, 6), data(6, 5)),
    "writes with a gradient": _assigned,
    "writes through views": _written_through_views,
    "no elements": lambda data: [ops.sum(data.constant(0, 3), 0), ops.cat([data.constant(0, 3), data(2, 3)])],
    "infinities and NaN": lambda data: [each(_extremes(data)) for each in (ops.exp, F.relu, ops.sigmoid, ops.isnan)],
    "masked softmax": lambda data: [each(_extremes(data)[0], 0) for each in (ops.softmax, ops.log_softmax)],
    "extremes of infinities": lambda data: [ops.amax(x := data.given([[-math.inf] * 9] * 2), 1), ops.amin(-x, 1)],
    "maxima with NaN": lambda data: [ops.amax(_extremes(data), 1), F.max_pool1d(_extremes(data), 2)],
}
IN_FLOAT32: dict[str, Check] = {
    "long sum": lambda data: ops.sum(data(2000, 1000, low=0.25)),
    "remainder": lambda data: [each(data.constant(9) * 8, 1.5) for each in (ops.remainder, ops.fmod, ops.floor_divide)],
    "integers": lambda data: [(n := data.index(9, 20) - 4) // 3, n % 3, n & 5, ops.cumsum(n, 0), ops.sum(n > 0)],
    "counting": lambda data: [ops.bincount(n := data.index(9, 20)), ops.unique(n), ops.nonzero(n), F.one_hot(n, 9)],
    "stable sort": lambda data: ops.sort(data.index(4, 3000), stable=True),
    "searchsorted": lambda data: ops.searchsorted(ops.sort(data.constant(9))[0], data.constant(5)),
    "arange": lambda data: [ops.arange(count, device=data.device) for count in (0, 1, 5000)],
    "linspace": lambda data: ops.linspace(-1, 2, 7, dtype=data.dtype, device=data.device),
    "scatter_reduce": lambda data: ops.scatter_reduce(data(4), 0, data.index(4, 9), data(9) * 0.9, "amax"),
    "cumprod": _along(ops.cumprod, 1, 3, 5),
    "solve": lambda data: linalg.solve(_definite(data), data(4, 2)),
    **{
        each.__name__: lambda data, each=each: each(_definite(data))
        for each in (linalg.inv, linalg.det, linalg.cholesky, linalg.eigvalsh, linalg.svdvals, linalg.pinv)
    },
    "qr": lambda data: ops.abs(linalg.qr(data(5, 3))[1]),
    "fft": lambda data: [ops.abs(spectrum := fft.rfft(data(3, 16))), fft.irfft(spectrum * spectrum)],
}

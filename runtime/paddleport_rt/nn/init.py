"""Filling tensors with initial values, drawn as torch draws them."""

from __future__ import annotations

import contextlib
import contextvars
import functools
import math
from collections.abc import Callable, Iterator
from typing import Any

import paddle

from .. import _functions as ops
from .. import linalg, method
from .._core.dtypes import Tensor
from .._core.meta import is_meta

__all__ = [
    "_calculate_correct_fan", "_calculate_fan_in_and_fan_out", "_no_grad_fill_", "_no_grad_normal_",
    "_no_grad_trunc_normal_", "_no_grad_uniform_", "_no_grad_zero_", "calculate_gain", "constant", "constant_", "dirac",
    "dirac_", "eye", "eye_", "kaiming_normal", "kaiming_normal_", "kaiming_uniform", "kaiming_uniform_", "normal",
    "normal_", "ones_", "orthogonal", "orthogonal_", "sparse", "sparse_", "trunc_normal_", "uniform", "uniform_",
    "xavier_normal", "xavier_normal_", "xavier_uniform", "xavier_uniform_", "zeros_",
]  # fmt: skip

_GAINS: dict[str, float] = {
    **dict.fromkeys(("linear", "sigmoid", *(f"conv{form}{n}d" for form in ("", "_transpose") for n in "123")), 1),
    "tanh": 5 / 3,
    "relu": math.sqrt(2),
    "selu": 3 / 4,
}
_skipping = contextvars.ContextVar("skipping", default=False)


@contextlib.contextmanager
def _skipped() -> Iterator[None]:
    """Leave tensors as they are, and draw no random numbers."""
    token = _skipping.set(True)
    try:
        yield
    finally:
        _skipping.reset(token)


def _initializer(fill: Callable[..., Any]) -> Callable[..., Tensor]:
    """Run outside autograd and return the tensor."""

    @functools.wraps(fill)
    def initialize(tensor: Tensor, *args: Any, **kwargs: Any) -> Tensor:
        if not (_skipping.get() or is_meta(tensor)):
            with paddle.no_grad():
                fill(tensor, *args, **kwargs)
        return tensor

    return initialize


def calculate_gain(nonlinearity: str, param: float | None = None) -> float:
    if nonlinearity == "leaky_relu":
        if isinstance(param, bool) or not isinstance(param, (int, float, type(None))):
            raise ValueError(f"negative_slope {param} not a valid number")
        return math.sqrt(2 / (1 + (0.01 if param is None else param) ** 2))
    if nonlinearity not in _GAINS:
        raise ValueError(f"Unsupported nonlinearity {nonlinearity}")
    return _GAINS[nonlinearity]


def _calculate_fan_in_and_fan_out(tensor: Tensor) -> tuple[int, int]:
    if tensor.ndim < 2:
        raise ValueError("a tensor needs two dimensions or more to have a fan-in and a fan-out")
    outputs, inputs, *window = tensor.shape
    return inputs * math.prod(window), outputs * math.prod(window)


def _calculate_correct_fan(tensor: Tensor, mode: str) -> int:
    if mode.lower() not in ("fan_in", "fan_out"):
        raise ValueError(f"mode is 'fan_in' or 'fan_out', not {mode!r}")
    return _calculate_fan_in_and_fan_out(tensor)[mode.lower() == "fan_out"]


@_initializer
def uniform_(tensor: Tensor, a: float = 0.0, b: float = 1.0, generator: Any = None) -> None:
    method.uniform_(tensor, a, b, generator=generator)


@_initializer
def normal_(tensor: Tensor, mean: float = 0.0, std: float = 1.0, generator: Any = None) -> None:
    method.normal_(tensor, mean, std, generator=generator)


@_initializer
def trunc_normal_(
    tensor: Tensor, mean: float = 0.0, std: float = 1.0, a: float = -2.0, b: float = 2.0, generator: Any = None
) -> None:
    """By rejection: from the normal distribution where [a, b] holds enough of it, else from a uniform one."""
    low, high = (math.erf((edge - mean) / std / math.sqrt(2)) / 2 for edge in (a, b))
    peak = ((max(a, min(mean, b)) - mean) / std) ** 2

    def propose() -> tuple[Tensor, Tensor]:
        if high - low > 0.3:
            draw = normal_(ops.empty_like(tensor), mean, std, generator)
            return draw, (draw < a) | (draw > b)
        draw = uniform_(ops.empty_like(tensor), a, b, generator)
        luck = uniform_(ops.empty_like(tensor), generator=generator)
        return draw, ops.log(luck) > (peak - ((draw - mean) / std) ** 2) / 2

    values, rejected = propose()
    while ops.any(rejected):
        draw, rejected_again = propose()
        values, rejected = ops.where(rejected, draw, values), rejected & rejected_again
    method.copy_(tensor, values)


@_initializer
def constant_(tensor: Tensor, val: float) -> None:
    method.fill_(tensor, val)


def ones_(tensor: Tensor) -> Tensor:
    return constant_(tensor, 1)


def zeros_(tensor: Tensor) -> Tensor:
    return constant_(tensor, 0)


def _require_matrix(tensor: Tensor) -> tuple[int, int]:
    if tensor.ndim != 2:
        raise ValueError("Only tensors with 2 dimensions are supported")
    return tensor.shape[0], tensor.shape[1]


@_initializer
def eye_(tensor: Tensor) -> None:
    method.copy_(tensor, ops.eye(*_require_matrix(tensor)))


@_initializer
def dirac_(tensor: Tensor, groups: int = 1) -> None:
    if tensor.ndim not in (3, 4, 5):
        raise ValueError("Only tensors with 3, 4, or 5 dimensions are supported")
    outputs, inputs, *window = tensor.shape
    if outputs % groups:
        raise ValueError("dim 0 must be divisible by groups")
    kernel = paddle.zeros(tensor.shape)
    kernel[(..., *(size // 2 for size in window))] = paddle.tile(paddle.eye(outputs // groups, inputs), [groups, 1])
    method.copy_(tensor, kernel)


def _xavier_std(tensor: Tensor, gain: float) -> float:
    return gain * math.sqrt(2 / sum(_calculate_fan_in_and_fan_out(tensor)))


def xavier_uniform_(tensor: Tensor, gain: float = 1.0, generator: Any = None) -> Tensor:
    bound = math.sqrt(3) * _xavier_std(tensor, gain)
    return uniform_(tensor, -bound, bound, generator)


def xavier_normal_(tensor: Tensor, gain: float = 1.0, generator: Any = None) -> Tensor:
    return normal_(tensor, 0.0, _xavier_std(tensor, gain), generator)


def _kaiming_std(tensor: Tensor, a: float, mode: str, nonlinearity: str) -> float:
    return calculate_gain(nonlinearity, a) / math.sqrt(_calculate_correct_fan(tensor, mode))


def kaiming_uniform_(
    tensor: Tensor, a: float = 0, mode: str = "fan_in", nonlinearity: str = "leaky_relu", generator: Any = None
) -> Tensor:
    if 0 in tensor.shape:
        return tensor
    bound = math.sqrt(3) * _kaiming_std(tensor, a, mode, nonlinearity)
    return uniform_(tensor, -bound, bound, generator)


def kaiming_normal_(
    tensor: Tensor, a: float = 0, mode: str = "fan_in", nonlinearity: str = "leaky_relu", generator: Any = None
) -> Tensor:
    if 0 in tensor.shape:
        return tensor
    return normal_(tensor, 0.0, _kaiming_std(tensor, a, mode, nonlinearity), generator)


@_initializer
def orthogonal_(tensor: Tensor, gain: float = 1, generator: Any = None) -> None:
    if tensor.ndim < 2:
        raise ValueError("orthogonal_ needs two dimensions or more")
    if 0 in tensor.shape:
        return
    rows, columns = tensor.shape[0], math.prod(tensor.shape[1:])
    draw = normal_(ops.empty(rows, columns, dtype=tensor.dtype, device=tensor.place), generator=generator)
    q, r = linalg.qr(draw.T if rows < columns else draw)
    # Fixing the signs of R's diagonal makes Q uniformly distributed.
    q = q * ops.sign(ops.diagonal(r)) * gain
    method.copy_(tensor, ops.reshape(q.T if rows < columns else q, tensor.shape))


@_initializer
def sparse_(tensor: Tensor, sparsity: float, std: float = 0.01, generator: Any = None) -> None:
    rows, columns = _require_matrix(tensor)
    normal_(tensor, 0, std, generator)
    dropped = paddle.stack([ops.randperm(rows)[: math.ceil(sparsity * rows)] for _ in range(columns)], axis=1)
    method.scatter_(tensor, 0, dropped, 0.0)


_no_grad_uniform_, _no_grad_normal_, _no_grad_trunc_normal_ = uniform_, normal_, trunc_normal_
_no_grad_fill_, _no_grad_zero_ = constant_, zeros_

# The names from before the trailing underscore, which torch still accepts.
uniform, normal, constant, eye, dirac, orthogonal, sparse = (
    uniform_,
    normal_,
    constant_,
    eye_,
    dirac_,
    orthogonal_,
    sparse_,
)
xavier_uniform, xavier_normal = xavier_uniform_, xavier_normal_
kaiming_uniform, kaiming_normal = kaiming_uniform_, kaiming_normal_

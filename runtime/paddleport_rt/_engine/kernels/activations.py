"""Activations, and the normalisations that need no layer."""

from __future__ import annotations

import math

import numpy as np

from ..dtypes import COMPLEXES, FLOATS, Array
from ..missing import stop
from ..table import Primitive, check, kernel, wrapped
from .elementwise import erf


def _softplus(x: Array, beta: float, threshold: float) -> Array:
    return np.where(x * beta > threshold, x, np.log1p(np.exp(x * beta)) / beta)


def _gelu(x: Array, approximate: bool) -> Array:
    if approximate:
        return x / 2 * (1 + np.tanh(math.sqrt(2 / math.pi) * (x + 0.044715 * x**3)))
    return x / 2 * (1 + erf(x / math.sqrt(2)))


_ACTIVATIONS: dict[str, Primitive] = {
    "relu": lambda x: np.where(x > 0, x, 0),
    "hardtanh": lambda x, low, high: np.clip(x, low, high),
    "leaky_relu": lambda x, slope: np.where(x > 0, x, x * slope),
    "thresholded_relu": lambda x, threshold, value: x * (x > threshold) + value * (x <= threshold),
    "elu": lambda x, alpha: np.where(x < 0, np.float32(alpha) * np.expm1(x), x),
    "gelu": _gelu,
    "mish": lambda x, threshold: x * np.tanh(_softplus(x, 1.0, threshold)),
    "silu": lambda x: x / (1 + np.exp(-x)),
    "softplus": _softplus,
    "hardswish": lambda x: x * np.clip(x + 3, 0, 6) / 6,
}
_WITH_COMPLEX_KERNELS = ("silu", "softplus", "hardswish")


def _activation(name: str, function: Primitive) -> None:
    @kernel(FLOATS | COMPLEXES if name in _WITH_COMPLEX_KERNELS else FLOATS, name)
    def compute(x: Array, *settings: float) -> Array:
        return stop(f"{name} of complex numbers") if x.dtype.kind == "c" else function(x, *settings).astype(x.dtype)


for _name, _function in _ACTIVATIONS.items():
    _activation(_name, _function)


@kernel(FLOATS)
def softmax(x: Array, axis: int) -> Array:
    """Paddle clamps each score to at least 64 below the highest."""
    axes = (wrapped(axis, x.ndim),)[: x.ndim]
    weights = np.exp(np.maximum(x - np.max(x, axes, keepdims=True, initial=-np.inf), x.dtype.type(-64)))
    return weights / np.sum(weights, axes, keepdims=True)


@kernel(FLOATS)
def log_softmax(x: Array, axis: int) -> Array:
    axes = (wrapped(axis, x.ndim),)[: x.ndim]
    shifted = np.maximum(x - np.max(x, axes, keepdims=True, initial=-np.inf), x.dtype.type(-64))
    return shifted - np.log(np.sum(np.exp(shifted), axes, keepdims=True))


@kernel(FLOATS)
def layer_norm(x: Array, scale: Array | None, bias: Array | None, epsilon: float, first: int) -> Array:
    check(0 < first < x.ndim, "the first normalised axis is out of range")
    check(0 <= epsilon <= 0.001, "epsilon must lie between 0 and 0.001")
    if not x.size or not np.isfinite(x).all():
        stop("layer_norm of no elements, inf or NaN")
    rows = x.reshape(math.prod(x.shape[:first]), -1)
    rows = (rows - rows.mean(1, keepdims=True)) / np.sqrt(rows.var(1, keepdims=True) + float(np.float32(epsilon)))
    return (rows * (1 if scale is None else scale) + (0 if bias is None else bias)).reshape(x.shape)

"""The inputs of one run of a check, and comparing two runs."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
import paddle

from .. import _functions as ops
from .. import method, nn
from .._core.dtypes import FLOATING, DType, Tensor, dtype_name, kind
from .._core.kernels import tensors_in

Layer = TypeVar("Layer", bound=nn.Module)

# As a share of the largest expected element. In half precision a check rounds many times over.
TOLERANCES = {"float32": 2e-4, "float16": 2e-2, "bfloat16": 1e-1}


class Data:
    """Gives the same numbers on every device. Each is exact in every dtype, and the first 256 of a tensor differ."""

    def __init__(self, device: str, dtype: DType) -> None:
        self.device, self.dtype = device, dtype
        self._numbers = np.random.default_rng(0)
        self.leaves: list[Tensor] = []
        self.buffers: list[Tensor] = []

    def constant(self, *shape: int, low: float = -1.0) -> Tensor:
        """Between `low` and `low` + 2."""
        steps = self._numbers.permutation(max(count := math.prod(shape), 256))[:count] % 256
        values = (steps + 0.5) / 128 - 1 if low == -1 else steps // 2 / 64 + low
        return self.given(values.reshape(shape))

    def given(self, values: Any) -> Tensor:
        return ops.tensor(np.asarray(values, np.float64), dtype=self.dtype, device=self.device)

    def __call__(self, *shape: int, low: float = -1.0) -> Tensor:
        """A tensor whose gradient is compared too."""
        self.leaves.append(leaf := self.constant(*shape, low=low))
        leaf.stop_gradient = False
        return leaf

    def index(self, high: int, *shape: int) -> Tensor:
        return ops.tensor(self._numbers.integers(high, size=shape), device=self.device)

    def mask(self, *shape: int) -> Tensor:
        return self.index(3, *shape) > 0

    def layer(self, layer: Layer) -> Layer:
        """On the device, with seeded weights. Their gradients and its buffers are compared too."""
        layer.to(self.device, self.dtype)
        with paddle.no_grad():
            for weight in layer.parameters():
                shrinking = 2.0 ** -round(math.log2(math.prod(weight.shape[1:])) / 2)
                method.copy_(weight, self.constant(*weight.shape) * shrinking)
        self.leaves += layer.parameters()
        self.buffers += layer.buffers()
        return layer


Check = Callable[[Data], Any]


def _observed(check: Check, data: Data) -> dict[str, Tensor | None]:
    results = tensors_in(check(data))
    if linked := [each for each in results if not each.stop_gradient]:
        ops.stack([ops.sum(each * data.constant(*each.shape)) for each in linked]).sum().backward()
    gradients = [leaf.grad for leaf in data.leaves]
    groups = {"result": results, "gradient": gradients, "buffer": data.buffers}
    return {f"{group} {number}": each for group, tensors in groups.items() for number, each in enumerate(tensors)}


def _values(tensor: Tensor) -> Any:
    return method.to(tensor.detach(), "cpu", paddle.float64).numpy()


def _difference(expected: Tensor | None, found: Tensor | None, data: Data) -> str | None:
    if expected is None or found is None:
        return None if expected is found else "is None on one side"
    if str(found.device) != data.device:
        return f"lies on {found.device}"
    dtype = data.dtype if kind(expected.dtype) == FLOATING else expected.dtype
    if (found.shape, found.dtype) != (expected.shape, dtype):
        return f"is {dtype_name(found.dtype)}{list(found.shape)}, not {dtype_name(dtype)}{list(expected.shape)}"
    wanted, values = _values(expected), _values(found)
    scale = max(np.abs(wanted[np.isfinite(wanted)]).max(initial=0), 0.01) if kind(dtype) == FLOATING else 0
    is_off = ~np.isclose(values, wanted, 0, scale * TOLERANCES[dtype_name(data.dtype)], equal_nan=True)
    if not is_off.any():
        return None
    return f"has {values[is_off][0]:.6g} for {wanted[is_off][0]:.6g} ({is_off.sum()} of {is_off.size} elements differ)"


def compare(check: Check, device: str, dtype: DType) -> None:
    """Raise unless the check gives on the device what it gives on the CPU in float64."""
    expected, found = _observed(check, Data("cpu", paddle.float64)), _observed(check, data := Data(device, dtype))
    for name, tensor in expected.items():
        if problem := _difference(tensor, found.get(name), data):
            raise AssertionError(f"{name} {problem}")

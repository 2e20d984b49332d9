"""Scaling the loss so that half-precision gradients do not underflow."""

from __future__ import annotations

import enum
import math
import warnings
from collections.abc import Iterable
from typing import Any

import numpy as np
import paddle

from .. import _functions as ops
from .._core.dtypes import Tensor, cast, is_tensor
from .._core.places import ONLY_CPU
from .._core.writes import write
from .._ops.creation.constants import new_full
from ..autograd.grad_mode import no_grad

__all__ = ["GradScaler", "OptState"]


class OptState(enum.Enum):
    READY = 0
    UNSCALED = 1
    STEPPED = 2


class GradScaler:
    def __init__(
        self,
        device: str = "cuda",
        init_scale: float = 2.0**16,
        growth_factor: float = 2.0,
        backoff_factor: float = 0.5,
        growth_interval: int = 2000,
        enabled: bool = True,
    ) -> None:
        if enabled and str(device) == "cuda" and ONLY_CPU:
            warnings.warn("GradScaler is enabled, but there is no GPU, so it will not scale.", stacklevel=2)
            enabled = False
        if enabled and not backoff_factor < 1 < growth_factor:
            raise AssertionError("The growth factor must be > 1.0, and the backoff factor < 1.0.")
        self._enabled, self._scale, self._growth_tracker = enabled, float(init_scale), 0
        self._growth_factor, self._backoff_factor, self._growth_interval = (
            growth_factor,
            backoff_factor,
            growth_interval,
        )
        self._stages: dict[int, OptState] = {}
        self._overflowed: set[int] = set()

    def scale(self, outputs: Any) -> Any:
        if not self._enabled:
            return outputs
        if is_tensor(outputs):
            return ops.mul(outputs, new_full(outputs, [], self._scale, dtype=paddle.float32))
        if not isinstance(outputs, Iterable):
            raise ValueError("scale takes a tensor, or an iterable that holds tensors")
        scaled = map(self.scale, outputs)
        return type(outputs)(scaled) if isinstance(outputs, (list, tuple)) else scaled

    @no_grad()
    def unscale_(self, optimizer: Any) -> None:
        if not self._enabled:
            return
        if id(optimizer) in self._stages:
            raise RuntimeError("unscale_() or step() has already been called for this optimizer; call update() first")
        gradients = [p.grad for group in optimizer.param_groups for p in group["params"] if p.grad is not None]
        if any(gradient.dtype == paddle.float16 for gradient in gradients):
            raise ValueError("Attempting to unscale FP16 gradients.")
        gradients = [each if each.is_dense() else each._values() for each in gradients]
        finite = [paddle.all(ops.isfinite(gradient)) for gradient in gradients]
        for gradient in gradients:
            write(gradient, cast(ops.mul(gradient, 1 / self._scale), gradient.dtype))
        self._stages[id(optimizer)] = OptState.UNSCALED
        if finite and not paddle.all(paddle.stack(finite)).item():
            self._overflowed.add(id(optimizer))

    def step(self, optimizer: Any, *args: Any, **kwargs: Any) -> Any:
        if not self._enabled:
            return optimizer.step(*args, **kwargs)
        if "closure" in kwargs:
            raise RuntimeError("an enabled GradScaler cannot step with a closure")
        if self._stages.get(id(optimizer)) is not OptState.UNSCALED:
            self.unscale_(optimizer)
        self._stages[id(optimizer)] = OptState.STEPPED
        return None if id(optimizer) in self._overflowed else optimizer.step(*args, **kwargs)

    def update(self, new_scale: float | Tensor | None = None) -> None:
        if not self._enabled:
            return
        if new_scale is not None:
            self._scale = new_scale.item() if isinstance(new_scale, paddle.Tensor) else new_scale
        elif not self._stages:
            raise AssertionError("No inf checks have run: call step() or unscale_() before update()")
        elif self._overflowed:
            self._rescale(self._backoff_factor)
        else:
            self._growth_tracker += 1
            if self._growth_tracker == self._growth_interval:
                self._rescale(self._growth_factor)
        self._stages, self._overflowed = {}, set()

    def _rescale(self, factor: float) -> None:
        with np.errstate(over="ignore"):
            scale = float(np.float32(self._scale * factor))
        self._scale, self._growth_tracker = scale if math.isfinite(scale) else self._scale, 0

    def is_enabled(self) -> bool:
        return self._enabled

    def get_scale(self) -> float:
        return self._scale if self._enabled else 1.0

    def get_growth_factor(self) -> float:
        return self._growth_factor

    def set_growth_factor(self, new_factor: float) -> None:
        self._growth_factor = new_factor

    def get_backoff_factor(self) -> float:
        return self._backoff_factor

    def set_backoff_factor(self, new_factor: float) -> None:
        self._backoff_factor = new_factor

    def get_growth_interval(self) -> int:
        return self._growth_interval

    def set_growth_interval(self, new_interval: int) -> None:
        self._growth_interval = new_interval

    def state_dict(self) -> dict[str, Any]:
        return {key: getattr(self, f"_{key.lstrip('_')}") for key in _STATE_KEYS} if self._enabled else {}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        if not self._enabled:
            return
        if not state_dict:
            raise RuntimeError("this state dict is empty, as that of a disabled GradScaler is")
        for key in _STATE_KEYS:
            setattr(self, f"_{key.lstrip('_')}", state_dict[key])


_STATE_KEYS = ("scale", "growth_factor", "backoff_factor", "growth_interval", "_growth_tracker")

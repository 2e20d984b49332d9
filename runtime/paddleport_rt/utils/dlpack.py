"""Sharing memory with other array libraries."""

from __future__ import annotations

from typing import Any

import paddle
from paddle.utils import dlpack

from .._core.aliases import detached, pin
from .._core.dtypes import Tensor

__all__ = ["from_dlpack", "to_dlpack"]


def to_dlpack(data: Tensor) -> Any:
    return dlpack.to_dlpack(pin(data))


def from_dlpack(ext_tensor: Any, *, device: Any = None, copy: bool | None = None) -> Tensor:
    if isinstance(ext_tensor, paddle.Tensor) and ext_tensor.stop_gradient and device is None and not copy:
        return detached(ext_tensor)  # known to share its memory, so that writes reach the views that are copies
    if isinstance(ext_tensor, paddle.Tensor):
        pin(ext_tensor)
    return pin(dlpack.from_dlpack(ext_tensor, device=device, copy=copy))

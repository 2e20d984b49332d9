"""Points (x, y) on an image."""

from __future__ import annotations

from typing import Any

from ..._core.dtypes import Tensor
from ._tv_tensor import TVTensor


class KeyPoints(TVTensor):
    _metadata = ("canvas_size",)

    def __new__(cls, data: Any, *, canvas_size: Any, **options: Any) -> Any:
        return cls._wrap(cls._to_tensor(data, **options), canvas_size=canvas_size)

    @classmethod
    def _shaped(cls, tensor: Tensor) -> Tensor:
        if list(tensor.shape[-1:]) != [2]:
            raise ValueError(f"keypoints have shape (..., 2), not {tuple(tensor.shape)}")
        return tensor[None] if tensor.ndim == 1 else tensor

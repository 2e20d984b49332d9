"""Images, of shape (..., C, H, W)."""

from __future__ import annotations

from ..._core.dtypes import Tensor
from ._tv_tensor import TVTensor


class Image(TVTensor):
    @classmethod
    def _shaped(cls, tensor: Tensor) -> Tensor:
        if tensor.ndim < 2:
            raise ValueError(f"an image has rows and columns, but this has shape {tuple(tensor.shape)}")
        return tensor[None] if tensor.ndim == 2 else tensor

"""Videos, which the transforms treat as batches of images."""

from __future__ import annotations

from ..._core.dtypes import Tensor
from ._tv_tensor import TVTensor


class Video(TVTensor):
    @classmethod
    def _shaped(cls, tensor: Tensor) -> Tensor:
        if tensor.ndim < 4:
            raise ValueError(f"a video has shape (..., T, C, H, W), not {tuple(tensor.shape)}")
        return tensor

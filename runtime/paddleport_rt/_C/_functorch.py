"""Whether a transform of `torch.func` has wrapped a tensor. The runtime's transforms pass plain tensors."""

from __future__ import annotations

from .._core.dtypes import Tensor

__all__ = ["is_batchedtensor", "is_functorch_wrapped_tensor", "is_gradtrackingtensor"]


def is_functorch_wrapped_tensor(tensor: Tensor) -> bool:
    return False


is_batchedtensor = is_gradtrackingtensor = is_functorch_wrapped_tensor

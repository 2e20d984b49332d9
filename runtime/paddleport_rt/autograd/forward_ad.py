"""`torch.autograd.forward_ad`, for code that asks whether a tensor has a tangent. None has: `make_dual` is marked."""

from __future__ import annotations

from typing import NamedTuple

from .._core.dtypes import Tensor

__all__ = ["UnpackedDualTensor", "unpack_dual"]


class UnpackedDualTensor(NamedTuple):
    primal: Tensor
    tangent: Tensor | None


def unpack_dual(tensor: Tensor, *, level: int | None = None) -> UnpackedDualTensor:
    return UnpackedDualTensor(tensor, None)

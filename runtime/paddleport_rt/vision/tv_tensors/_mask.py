"""Masks: one plane for each object, or one plane of class numbers."""

from __future__ import annotations

from ._tv_tensor import TVTensor


class Mask(TVTensor):
    pass

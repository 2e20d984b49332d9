"""Telling images from other tensors.

An attribute marks what would be a `tv_tensors.Image`; operations drop it, as there.
"""

from __future__ import annotations

from typing import Any

from ...._core.dtypes import Tensor, is_tensor


def as_image(tensor: Tensor) -> Tensor:
    tensor.is_tv_image = True
    return tensor


def is_pure_tensor(inpt: Any) -> bool:
    return is_tensor(inpt) and not hasattr(inpt, "is_tv_image")


def of_same_kind(inpt: Any, result: Any) -> Any:
    """The tensor, or the tuple of crops, that was made from an image is one too."""
    if hasattr(inpt, "is_tv_image"):
        for tensor in filter(is_tensor, result if isinstance(result, tuple) else [result]):
            as_image(tensor)
    return result

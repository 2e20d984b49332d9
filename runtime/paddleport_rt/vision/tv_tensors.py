"""`torchvision.tv_tensors`: tensors whose class tells the v2 transforms what they hold."""

from __future__ import annotations

import contextlib
import enum
from typing import Any

import PIL.Image

from .. import _functions as ops
from .. import method
from .._core import overriding
from .._core.dtypes import Tensor, is_tensor
from .._core.errors import refuse
from .._tensor.subclasses import Subclass, viewed_as
from ..utils._pytree import tree_flatten
from .transforms.functional import pil_to_tensor

__all__ = [
    "BoundingBoxFormat",
    "BoundingBoxes",
    "Image",
    "KeyPoints",
    "Mask",
    "TVTensor",
    "Video",
    "is_rotated_bounding_format",
    "set_return_type",
    "wrap",
]

# Every other operation gives a plain tensor, unless `set_return_type` says otherwise.
_KEEPING_THE_CLASS = ("clone", "detach", "pin_memory", "requires_grad_", "to")
_settings = {"return_type": "tensor"}


def set_return_type(return_type: str) -> contextlib.ExitStack[Any]:
    """It takes effect at once. As a context manager, it also restores the earlier choice."""
    if return_type.lower() not in ("tensor", "tvtensor"):
        raise ValueError(f"return_type is 'Tensor' or 'TVTensor', not {return_type!r}")
    restoring: contextlib.ExitStack[Any] = contextlib.ExitStack()
    restoring.callback(_settings.update, dict(_settings))
    _settings["return_type"] = return_type.lower()
    return restoring


def plain(value: Any) -> Any:
    return viewed_as(value, Tensor) if isinstance(value, TVTensor) else value


def wrap(wrappee: Tensor, *, like: TVTensor, **kwargs: Any) -> Any:
    return type(like).wrap(wrappee, like, **kwargs) if isinstance(like, TVTensor) else viewed_as(wrappee, type(like))


class TVTensor(Subclass):
    # The attributes that a result takes from the tensor that it was made of.
    _metadata: tuple[str, ...] = ()

    def __new__(cls, data: Any, *, dtype: Any = None, device: Any = None, requires_grad: bool | None = None) -> Any:
        return viewed_as(cls._shaped(cls._to_tensor(data, dtype, device, requires_grad)), cls)

    @staticmethod
    def _to_tensor(data: Any, dtype: Any = None, device: Any = None, requires_grad: bool | None = None) -> Tensor:
        data = pil_to_tensor(data) if isinstance(data, PIL.Image.Image) else plain(data)
        tensor = ops.as_tensor(data, dtype=dtype, device=device)
        return tensor if requires_grad is None else method.requires_grad_(tensor, requires_grad)

    @classmethod
    def _shaped(cls, tensor: Tensor) -> Tensor:
        """With the dimensions that this class has, or it raises."""
        return tensor

    @classmethod
    def wrap(cls, tensor: Tensor, like: TVTensor, **kwargs: Any) -> Any:
        if metadata := {name: kwargs.get(name, getattr(like, name)) for name in cls._metadata}:
            return cls._wrap(tensor, **metadata)
        return viewed_as(tensor, cls)

    @classmethod
    def _wrap(cls, tensor: Tensor, **metadata: Any) -> Any:
        result = viewed_as(cls._shaped(tensor), cls)
        vars(result).update(metadata)
        return result

    @classmethod
    def _wrap_output(cls, output: Any, args: Any = (), kwargs: Any = None) -> Any:
        if isinstance(output, (tuple, list)) and any(map(is_tensor, output)):
            return getattr(output, "_make", type(output))(cls._wrap_output(each, args, kwargs) for each in output)
        if not is_tensor(output) or isinstance(output, cls):
            return output
        like, result = (
            next(each for each in tree_flatten((args, kwargs))[0] if isinstance(each, cls)),
            viewed_as(output, cls),
        )
        vars(result).update({name: getattr(like, name) for name in cls._metadata})
        return result

    @classmethod
    def __torch_function__(cls, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if not all(issubclass(cls, each) for each in types):
            return NotImplemented
        output = overriding.disabled(func, types, args, kwargs)
        if _settings["return_type"] == "tvtensor" or (
            func.__name__ in _KEEPING_THE_CLASS and args and isinstance(args[0], cls)
        ):
            return cls._wrap_output(output, args, kwargs)
        return plain(output)

    def __repr__(self) -> str:
        shown = [repr(plain(self)), *(f"{name}={getattr(self, name)}" for name in self._metadata)]
        return f"{type(self).__name__}({', '.join(shown)})"


class Image(TVTensor):
    @classmethod
    def _shaped(cls, tensor: Tensor) -> Tensor:
        if tensor.ndim < 2:
            raise ValueError(f"an image has rows and columns, but this has shape {tuple(tensor.shape)}")
        return tensor[None] if tensor.ndim == 2 else tensor


class Video(TVTensor):
    @classmethod
    def _shaped(cls, tensor: Tensor) -> Tensor:
        if tensor.ndim < 4:
            raise ValueError(f"a video has shape (..., T, C, H, W), not {tuple(tensor.shape)}")
        return tensor


class Mask(TVTensor):
    pass


class KeyPoints(TVTensor):
    _metadata = ("canvas_size",)

    def __new__(cls, data: Any, *, canvas_size: Any, **options: Any) -> Any:
        return cls._wrap(cls._to_tensor(data, **options), canvas_size=canvas_size)

    @classmethod
    def _shaped(cls, tensor: Tensor) -> Tensor:
        if list(tensor.shape[-1:]) != [2]:
            raise ValueError(f"keypoints have shape (..., 2), not {tuple(tensor.shape)}")
        return tensor[None] if tensor.ndim == 1 else tensor


class BoundingBoxFormat(enum.Enum):
    XYXY = "XYXY"
    XYWH = "XYWH"
    CXCYWH = "CXCYWH"
    XYWHR = "XYWHR"
    CXCYWHR = "CXCYWHR"
    XYXYXYXY = "XYXYXYXY"


def is_rotated_bounding_format(format: BoundingBoxFormat | str) -> bool:
    return getattr(format, "value", format) in ("XYWHR", "CXCYWHR", "XYXYXYXY")


def upright_format(format: BoundingBoxFormat | str) -> BoundingBoxFormat:
    format = BoundingBoxFormat[format.upper()] if isinstance(format, str) else format
    if is_rotated_bounding_format(format):
        refuse("torchvision.tv_tensors.BoundingBoxes", "rotated boxes are not covered; hold their corners as KeyPoints")
    return format


def checked_clamping_mode(mode: str | None) -> str | None:
    if mode not in (None, "soft", "hard"):
        raise ValueError(f"clamping_mode is 'soft', 'hard' or None, not {mode!r}")
    return mode


class BoundingBoxes(TVTensor):
    _metadata = ("format", "canvas_size", "clamping_mode")

    def __new__(
        cls, data: Any, *, format: Any, canvas_size: Any, clamping_mode: str | None = "soft", **options: Any
    ) -> Any:
        return cls._wrap(
            cls._to_tensor(data, **options), format=format, canvas_size=canvas_size, clamping_mode=clamping_mode
        )

    @classmethod
    def _wrap(cls, tensor: Tensor, **metadata: Any) -> Any:
        checked_clamping_mode(metadata["clamping_mode"])
        return super()._wrap(tensor, **{**metadata, "format": upright_format(metadata["format"])})

    @classmethod
    def _shaped(cls, tensor: Tensor) -> Tensor:
        if tensor.ndim not in (1, 2):
            raise ValueError(f"boxes have shape (N, 4), not {tuple(tensor.shape)}")
        return tensor[None] if tensor.ndim == 1 else tensor

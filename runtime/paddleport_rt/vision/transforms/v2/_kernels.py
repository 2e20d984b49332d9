"""What a v2 function does with each kind of input: an image, a mask, boxes, keypoints, or a program's own kind."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable, Mapping
from typing import Any

import paddle
import PIL.Image

from .... import method
from ...._core.dtypes import TENSOR_TYPES, Tensor, is_tensor
from ...tv_tensors import BoundingBoxes, Image, KeyPoints, Mask, TVTensor, Video, wrap
from ...tv_tensors._tv_tensor import plain
from ..functional._images import NEAREST, as_mode
from . import _coordinates

Kernel = Callable[..., Any]
LOCATED = (BoundingBoxes, KeyPoints)
ANNOTATIONS = (Mask, *LOCATED)
# In these, v2 rounds a mask of bools as it does bytes, where the first version takes any share for True.
_ROUNDING_BOOLS = ("adjust_sharpness", "affine", "elastic", "gaussian_blur", "perspective", "rotate")

_KERNELS: dict[Kernel, dict[type, Kernel]] = {}


def is_pure_tensor(inpt: Any) -> bool:
    return is_tensor(inpt) and not isinstance(inpt, TVTensor)


def is_image(inpt: Any) -> bool:
    return is_pure_tensor(inpt) or isinstance(inpt, (PIL.Image.Image, Image, Video))


def rewrapped(inpt: Any, result: Any) -> Any:
    """The tensor, or the tuple of crops, with the class of the input."""
    if isinstance(inpt, TVTensor) and isinstance(result, tuple):
        return tuple(wrap(each, like=inpt) for each in result)
    return wrap(result, like=inpt) if isinstance(inpt, TVTensor) and is_tensor(result) else result


def by_kind(choices: Any, inpt: Any, default: Any = None) -> Any:
    """A fill or a dtype may be given for each class of input, in a dict. `torch.Tensor` equals Paddle's class."""
    if not isinstance(choices, Mapping):
        return choices
    matching = (value for kind, value in choices.items() if kind == type(inpt))  # noqa: E721
    return next(matching, choices.get("others", default))


def _on_mask(name: str, on_image: Kernel, mask: Tensor, **options: Any) -> Tensor:
    """A mask holds class numbers, which cannot be blended."""
    if "interpolation" in options and not (name == "resize" and "nearest" in as_mode(options["interpolation"]).value):
        options["interpolation"] = NEAREST
    if name == "pad" and isinstance(options["fill"], (tuple, list)):
        raise ValueError("a mask is padded with one number; give it its own fill in a dict")
    if 0 not in mask.shape[:-2]:
        return on_image(mask, **options)
    size = on_image(method.new_zeros(plain(mask), mask.shape[-2:]), **options).shape[-2:]
    return wrap(method.new_zeros(plain(mask), (*mask.shape[:-2], *size)), like=mask)


def _with_all_arguments(function: Kernel, kernel: Kernel) -> Kernel:
    """Passes to the kernel, by name, each argument of the function but the first."""
    signature = inspect.signature(function)

    def call(inpt: Any, *args: Any, **kwargs: Any) -> Any:
        bound = signature.bind(inpt, *args, **kwargs)
        bound.apply_defaults()
        return kernel(inpt, **dict(list(bound.arguments.items())[1:]))

    return call


def kernel_for(functional: Kernel, inpt: Any) -> Kernel | None:
    if functional not in _KERNELS:
        raise ValueError(f"{functional!r} is not a function of transforms.v2 that has kernels")
    kinds = type(inpt).__mro__
    kinds = kinds[: kinds.index(TVTensor)] if isinstance(inpt, TVTensor) else kinds
    return next((_KERNELS[functional][kind] for kind in kinds if kind in _KERNELS[functional]), None)


def add_kernel(functional: Kernel, kind: type, kernel: Kernel) -> Kernel:
    if kind in _KERNELS[functional]:
        raise ValueError(f"{functional.__name__} already has a kernel for {kind.__name__}")
    _KERNELS[functional][kind] = kernel
    return kernel


def dispatching(name: str, function: Kernel, module: str) -> Kernel:
    """The public function, from the one for plain tensors and PIL images."""

    @functools.wraps(function)
    def call(inpt: Any, *args: Any, **kwargs: Any) -> Any:
        if (kernel := kernel_for(call, inpt)) is None:
            raise TypeError(f"{name} cannot take a {type(inpt).__name__}")
        return kernel(inpt, *args, **kwargs)

    def on_image(inpt: Any, *args: Any, **kwargs: Any) -> Any:
        if name in _ROUNDING_BOOLS and is_tensor(inpt) and inpt.dtype == paddle.bool:
            return rewrapped(inpt, function(inpt.astype(paddle.uint8), *args, **kwargs).astype(paddle.bool))
        return rewrapped(inpt, function(plain(inpt), *args, **kwargs))

    call.__name__, call.__qualname__, call.__module__ = name, name, module  # where pickle will look for it
    _KERNELS[call] = dict.fromkeys((*TENSOR_TYPES, PIL.Image.Image, Image, Video), on_image)
    if name in _coordinates.KERNELS:
        _KERNELS[call] |= dict.fromkeys(LOCATED, _with_all_arguments(function, _coordinates.KERNELS[name]))
        _KERNELS[call][Mask] = _with_all_arguments(function, functools.partial(_on_mask, name, on_image))
    return call

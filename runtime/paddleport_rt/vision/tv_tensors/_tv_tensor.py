"""The base class, and which operations keep it."""

from __future__ import annotations

import contextlib
from typing import Any

import PIL.Image

from ... import _functions as ops
from ... import method
from ..._core import overriding
from ..._core.dtypes import Tensor, is_tensor
from ..._tensor.subclasses import Subclass, as_method, viewed_as
from ...utils._pytree import tree_flatten
from ..transforms.functional import pil_to_tensor

# Every other operation gives a plain tensor, unless `set_return_type` says otherwise.
_KEEPING_THE_CLASS = set(map(as_method, ("clone", "detach", "pin_memory", "requires_grad_", "to")))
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
        if _settings["return_type"] == "tvtensor" or (func in _KEEPING_THE_CLASS and args and isinstance(args[0], cls)):
            return cls._wrap_output(output, args, kwargs)
        return plain(output)

    def __repr__(self) -> str:
        shown = [repr(plain(self)), *(f"{name}={getattr(self, name)}" for name in self._metadata)]
        return f"{type(self).__name__}({', '.join(shown)})"

    __str__ = __repr__

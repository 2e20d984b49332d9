"""Adding torch's methods to Paddle's tensor without changing a result that Paddle gives."""

from __future__ import annotations

import functools
from typing import Any

import numpy as np
import paddle

from .._core.aliases import lies_in_array, native_is_contiguous, track, whole_view
from .._core.contiguity import lies_in_order
from .._core.dtypes import TENSOR_TYPES
from .._core.registry import METHODS, Operation
from .shortcuts import VIEW_KERNELS

# Those of Paddle's methods that converted code calls for a view.
VIEWS = ("view", "view_as", "reshape", "flatten", "unflatten", "squeeze", "unsqueeze", "permute", "transpose", "t")
_COPIED_VIEWS = ("expand", "expand_as")
_RESHAPES = ("reshape", "flatten")  # which copy a 0-d tensor, and no other dense one


def with_fallback(native: Operation, fallback: Operation) -> Operation:
    @functools.wraps(native)
    def method(*args: Any, **kwargs: Any) -> Any:
        try:
            return native(*args, **kwargs) if kwargs else native(*args)
        except Exception:  # Paddle refuses with every type of error; the fallback raises torch's
            pass
        return fallback(*args, **kwargs)

    return method


def _instead(native: Operation, torchs: Operation, tensor: Any, args: Any, kwargs: dict[str, Any]) -> Any:
    """A true view where Paddle's method would copy, unless the arguments are ones that only Paddle takes."""
    try:
        return torchs(tensor, *args, **kwargs)
    except TypeError:
        return native(tensor, *args, **kwargs)


def _tracking(name: str, native: Operation, fallback: Operation) -> Operation:
    kernel, copy, are_integers = VIEW_KERNELS.get(name), name in _COPIED_VIEWS, frozenset({int}).issuperset
    reshapes = name in _RESHAPES

    @functools.wraps(native)
    def method(self: Any, *args: Any, **kwargs: Any) -> Any:
        if (reshapes and not self.shape) or (copy and lies_in_array(self)):
            return _instead(native, fallback, self, args, kwargs)
        try:
            if kernel and not kwargs and are_integers(map(type, args)):
                return track(kernel(self, args), self, method, args)
            if kernel and args and isinstance(args[0], np.integer):  # which Paddle's `view` would take for a dtype
                args = (int(args[0]), *args[1:])
            view = native(self, *args, **kwargs)
        except Exception:
            view = None
        if view is None:
            return fallback(self, *args, **kwargs)
        if view is self:
            view = whole_view(self)
        return track(view, self, functools.partial(method, **kwargs) if kwargs else method, args, copy)

    return method


def _unbind(native: Operation) -> Operation:
    def method(self: Any, *args: Any, **kwargs: Any) -> Any:
        pieces = native(self, *args, **kwargs)
        dim = next(iter((*args, *kwargs.values())), 0)
        return [track(piece, self, METHODS["select"], (dim, n)) for n, piece in enumerate(pieces)]

    return method


def _flatten(native: Operation) -> Operation:
    """The same view, made by a reshape where there is a gradient: flatten's kernel has no second derivative."""

    @functools.wraps(native)
    def method(self: Any, *args: Any, **kwargs: Any) -> Any:
        view = native(self, *args, **kwargs)
        return view if view.stop_gradient or 0 in view.shape else paddle._C_ops.reshape(self, view.shape)

    return method


def _is_contiguous(self: Any, memory_format: Any = None) -> bool:
    """Paddle denies it for an empty slice, and for an unusual stride in a dimension of size 1."""
    if memory_format is not None:
        return METHODS["is_contiguous"](self, memory_format)
    return native_is_contiguous(self) or lies_in_order(self, range(self.ndim))


def install_methods() -> None:
    paddle.Tensor.flatten = _flatten(paddle.Tensor.flatten)
    paddle.Tensor.unbind = _unbind(paddle.Tensor.unbind)
    for owner in TENSOR_TYPES:
        for name, implementation in METHODS.items():
            native = getattr(owner, name, None)
            if native is None:
                setattr(owner, name, implementation)
            elif owner is paddle.Tensor and name in (*VIEWS, *_COPIED_VIEWS):
                setattr(owner, name, _tracking(name, native, implementation))
            elif callable(native):
                setattr(owner, name, with_fallback(native, implementation))
    paddle.Tensor.is_contiguous = _is_contiguous

"""Methods that mean the same in Paddle and torch: the calls that Paddle refuses, and the views that it makes."""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Callable
from typing import Any

import numpy as np
import paddle

from .. import _functions as ops
from .._core import layout_rules, layouts, reusable_nodes
from .._core.aliases import has_unseen_writes, track, whole_view
from .._core.dtypes import Tensor
from .._core.registry import DEFINITIONS, METHODS, Operation
from .shortcuts import VIEW_KERNELS

# Those of Paddle's methods that converted code calls for a view.
VIEWS = ("view", "view_as", "reshape", "flatten", "unflatten", "squeeze", "unsqueeze", "permute", "transpose", "t")
COPIED_VIEWS = ("expand", "expand_as")
_RESHAPES = ("reshape", "flatten")  # which copy a 0-d tensor, and no other dense one


def with_fallback(native: Operation, fallback: Operation) -> Operation:
    """Try Paddle's method, then torch's operation. Only for a member that means the same in both frameworks."""

    @functools.wraps(native)
    def method(*args: Any, **kwargs: Any) -> Any:
        try:
            return native(*args, **kwargs) if kwargs else native(*args)
        except Exception:  # Paddle refuses with every type of error; the fallback raises torch's
            pass
        return fallback(*args, **kwargs)

    return method


def completed(name: str, native: Operation) -> Operation:
    """`with_fallback` to the method of this name. A pointwise result also gets the layout of its receiver."""
    fallback = METHODS[name]
    if fallback not in DEFINITIONS or layout_rules.rule_for(DEFINITIONS[fallback]) is None:
        return with_fallback(native, fallback)

    @functools.wraps(native)
    def method(*args: Any, **kwargs: Any) -> Any:
        try:
            if "memory_format" not in kwargs:
                result = native(*args, **kwargs) if kwargs else native(*args)
                return layouts.pointwise(result, args[0]) if getattr(args[0], "_torch_layout", None) else result
        except Exception:
            pass
        return fallback(*args, **kwargs)

    return method


def _torch_or_native(native: Operation, torchs: Operation, tensor: Any, args: Any, kwargs: dict[str, Any]) -> Any:
    """Run torch's operation, which makes a view where Paddle's method would copy.

    Arguments that only Paddle takes go to Paddle.
    """
    try:
        return torchs(tensor, *args, **kwargs)
    except TypeError:
        with contextlib.suppress(Exception):
            if (view := native(tensor, *args, **kwargs)) is not None:
                return view
        raise


def tracked_view(name: str, native: Operation) -> Operation:
    kernel, copy, are_integers = VIEW_KERNELS.get(name), name in COPIED_VIEWS, frozenset({int}).issuperset
    reshapes, fallback = name in _RESHAPES, METHODS[name]
    depends_on_strides = reshapes or name == "view"
    paddles_forms = Exception if reshapes else TypeError  # the errors for them, such as a size of 0, go on to Paddle
    if name == "flatten":
        native = _flatten_by_reshape(native)
    elif name in _SIZE_CHECKS:
        native = _checking_sizes(native, _SIZE_CHECKS[name])

    @functools.wraps(native)
    def method(self: Any, *args: Any, **kwargs: Any) -> Any:
        if (reshapes and not self.shape) or (copy and has_unseen_writes(self)) or self.data_ptr() is None:  # or meta
            return _torch_or_native(native, fallback, self, args, kwargs)
        if depends_on_strides and (layout := self._torch_layout) and layout.steps:
            with contextlib.suppress(paddles_forms):
                return fallback(self, *args, **kwargs)
        try:
            if kernel and not kwargs and are_integers(map(type, args)):
                return track(kernel(self, args), self, method, args, copy)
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


def _has_zero_apart(tensor: Tensor, args: tuple[Any, ...]) -> bool:
    """Sizes that are written apart are torch's form. Paddle documents its own meaning of 0 for a list."""
    return len(args) > 1 and any(size == 0 for size in args)


def _splits_nothing(tensor: Tensor, args: tuple[Any, ...]) -> bool:
    return 0 in tensor.shape or (isinstance(args[-1], (list, tuple)) and not (args[-1] and all(args[-1])))


def _has_negative_size(tensor: Tensor, args: tuple[Any, ...]) -> bool:
    return any(size < -1 for size in (args[0] if isinstance(args[0], (list, tuple)) else args) if type(size) is int)


# The sizes that Paddle does not check, or reads in a way of its own.
_SIZE_CHECKS = {"reshape": _has_zero_apart, "unflatten": _splits_nothing, "expand": _has_negative_size}


def _checking_sizes(native: Operation, is_suspect: Callable[[Tensor, tuple[Any, ...]], bool]) -> Operation:
    """No result, where torch's operation has to answer."""

    @functools.wraps(native)
    def method(self: Any, *args: Any, **kwargs: Any) -> Any:
        return None if args and is_suspect(self, args) else native(self, *args, **kwargs)

    return method


def _flatten_by_reshape(native: Operation) -> Operation:
    """The same view, made by a reshape where there is a gradient: flatten's kernel has no second derivative."""

    @functools.wraps(native)
    def method(self: Any, *args: Any, **kwargs: Any) -> Any:
        view = native(self, *args, **kwargs)
        return view if view.stop_gradient or 0 in view.shape else paddle._C_ops.reshape(self, view.shape)

    return method


def tracked_pieces(name: str, native: Operation) -> Operation:
    @functools.wraps(native)
    def unbind(self: Any, *args: Any, **kwargs: Any) -> Any:
        pieces = native(self, *args, **kwargs)
        dim = next(iter((*args, *kwargs.values())), 0)
        return [track(piece, self, ops.select, (dim, n)) for n, piece in enumerate(pieces)]

    return completed(name, unbind)


def tracked_copy(name: str, native: Operation) -> Operation:
    usual = completed(name, native)

    @functools.wraps(native)
    def method(*args: Any, **kwargs: Any) -> Any:
        source, copy = args[0], usual(*args, **kwargs)
        if copy is source or type(copy) is not Tensor:
            return copy
        if source.stop_gradient or copy.stop_gradient:
            return copy
        if not paddle.is_grad_enabled():
            copy.stop_gradient = True  # Paddle's `to` passes on the source's flag whatever the mode
        return reusable_nodes.track(copy, source)

    return method


def repeated(name: str, native: Operation) -> Operation:
    torchs = METHODS[name]

    @functools.wraps(native)
    def repeat(self: Tensor, *counts: Any, **kwargs: Any) -> Any:
        given = counts[0] if len(counts) == 1 and isinstance(counts[0], (list, tuple)) else counts
        has_no_gradient_kernel = not self.stop_gradient and self.itemsize == 2
        is_too_few = 0 < len(given) < self.ndim and not isinstance(given[0], Tensor)
        return (torchs if has_no_gradient_kernel or is_too_few else native)(self, *counts, **kwargs)

    usual = completed(name, repeat)
    return functools.wraps(native)(
        lambda self, *args, **kwargs: reusable_nodes.track(usual(self, *args, **kwargs), self)
    )

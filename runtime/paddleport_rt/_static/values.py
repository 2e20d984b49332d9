"""What makes Paddle's traced value behave like an eager tensor. It is in place only while converted code is traced."""

from __future__ import annotations

import builtins
import contextlib
import functools
from collections.abc import Iterator
from typing import Any

import paddle
from paddle.jit import dy2static
from paddle.pir.core import _convert_into_value, static_op_arg_cast_guard

from .. import _functions as ops
from .. import method
from .._core import tracing
from .._core.devices import device_of
from .._core.dtypes import INTEGER, kind
from .._core.errors import refuse
from .._core.factories import filled
from .._core.indexing import get_item, put_items
from .._core.registry import METHODS, Operation
from .._tensor.methods import VIEWS
from .._tensor.operators import length, rows
from .entrances import entered, entrance_to, entrances, gate_in_use
from .outside import TENSOR_MEMBERS
from .rewritten import HELPERS
from .roles import MODEL, OPERATION, PADDLE, Role, acting_as, role, told_role
from .sizes import OpenNumber, OpenSize, choosing, value_needed
from .views import detached, subscript

Value = paddle.pir.Value
_paddles = {name: entered(member) for name, member in vars(Value).items()}
_EAGER_TYPES = {Value: paddle.Tensor, OpenSize: int, OpenNumber: float}
_CASTS = ("to", "type_as", "float", "double", "half", "bfloat16", "long", "int", "bool", "byte", "cpu", "cuda")
_RUNTIMES_OWN = ("unbind", "repeat", "new_zeros", "new_ones", "new_empty", "is_contiguous", "masked_fill")


def _attribute(value: Any, name: str) -> Any:
    if name not in ("shape", "size", "__class__") or (who := role()) == PADDLE:
        return object.__getattribute__(value, name)
    if name == "shape":
        with acting_as(OPERATION):
            return tracing.current.sizes.shape(value)
    if name == "size":
        return functools.partial(method.size, value)
    # isinstance falls back on __class__, so a model takes the branch that it takes eagerly.
    return _EAGER_TYPES[type(value)] if who == MODEL else type(value)


def _getitem(who: Role, value: Any, index: Any) -> Any:
    items = index if isinstance(index, tuple) else (index,)
    is_basic = all(item is None or item is ... or type(item) in (int, slice) for item in items)
    if who == MODEL and not any(type(item) is slice and _is_negative(item.step) for item in items):
        return get_item(value, index)
    view = _paddles["__getitem__"](value, index)
    if who == PADDLE or not is_basic:
        return view
    return tracing.current.views.track(Value(view), value, subscript, (index,), True)


def _is_negative(step: Any) -> bool:
    return type(step) is int and step < 0


def _setitem(who: Role, value: Any, index: Any, item: Any) -> None:
    (_paddles["__setitem__"] if who == PADDLE else put_items)(value, index, item)


def _runtime_first(name: str) -> Operation:
    """The runtime's method knows about views and open sizes. Paddle's takes the calls that only Paddle code makes."""

    def method(who: Role, value: Any, *args: Any, **kwargs: Any) -> Any:
        if who != PADDLE:
            with contextlib.suppress(TypeError):
                return METHODS[name](value, *args, **kwargs)
        return _paddles[name](value, *args, **kwargs)

    return told_role(method)


def _detach(value: Any) -> Any:
    return tracing.current.views.track(detached(value), value, detached, (), True)


def _assign_data(value: Any, new: Any) -> None:
    if not (value.persistable and value.shape == new.shape and value.dtype == new.dtype):
        refuse("torch.Tensor.data", "a traced program can give a parameter or buffer new values, and nothing more")
    tracing.current.views.write(_detach(value), tracing.read_traced(new))


def _contiguous(who: Role, value: Any, *args: Any, **kwargs: Any) -> Any:
    if who == PADDLE or tracing.current.views.is_dense(value):
        return value
    return tracing.current.views.track(paddle.assign(value), value, None, (), False)


def _item(who: Role, value: Any, *args: Any) -> Any:
    """A traced number serves in arithmetic, and fails wherever Python needs its value."""
    if who == PADDLE or args:
        return _paddles["item"](value, *args)
    number = detached(paddle.reshape(value, []))
    if value.dtype == paddle.bool:
        return number
    if kind(value.dtype) == INTEGER:
        sizes = tracing.current.sizes
        return sizes.size(sizes.unknowns.named(object()), lambda: paddle.cast(number, paddle.int64))
    return OpenNumber(paddle.cast(number, paddle.float64))


def _exact(name: str) -> Operation:
    """Paddle rounds a Python operand to float32."""

    def operator(value: Any, other: Any) -> Any:
        is_large = type(other) is int and abs(other) > 2**24 and kind(value.dtype) == INTEGER
        if is_large or (type(other) is float and value.dtype == paddle.float64):
            other = filled([], other, value.dtype)
        return _paddles[name](value, other)

    return operator


def _unreadable(name: str) -> Operation:
    return lambda *args, **kwargs: refuse(f"torch.Tensor.{name}", "a traced program has no values for Python to read")


_MEMBERS = {
    "place": property(lambda value: paddle.framework._current_expected_place_()),
    "device": property(device_of),
    "data": property(_detach, _assign_data),
    "T": property(lambda value: ops.permute(value, range(value.ndim)[::-1])),
    "mT": property(lambda value: ops.transpose(value, -1, -2)),
    "__len__": length,
    "__iter__": rows,
    "detach": _detach,
    **{name: _exact(name) for name in ("__add__", "__radd__", "__sub__", "__rsub__", "__mul__", "__rmul__")},
    **dict.fromkeys(("__bool__", "__int__", "__float__"), value_needed),
    **{name: _unreadable(name) for name in ("tolist", "numpy", "__array__")},
}
_BY_ROLE = {
    "__getattribute__": _attribute,
    "__getitem__": told_role(_getitem),
    "__setitem__": told_role(_setitem),
    "item": told_role(_item),
    "contiguous": told_role(_contiguous),
    **{name: _runtime_first(name) for name in (*VIEWS, "expand", "expand_as", *_CASTS, *_RUNTIMES_OWN)},
}
_REPLACEMENTS = (
    *((Value, name, entered(member)) for name, member in _MEMBERS.items()),
    *((Value, name, member) for name, member in _BY_ROLE.items()),
    *((paddle.Tensor, name, member) for name, member in TENSOR_MEMBERS.items()),
    (builtins, "min", choosing(min, entrance_to(paddle.minimum))),
    (builtins, "max", choosing(max, entrance_to(paddle.maximum))),
    *((dy2static, name, helper) for name, helper in HELPERS.items()),
)


@contextlib.contextmanager
def like_eager_tensors() -> Iterator[None]:
    with contextlib.ExitStack() as undo:
        undo.enter_context(gate_in_use())
        undo.enter_context(static_op_arg_cast_guard(entrance_to(_convert_into_value)))  # each kernel calls this
        undo.enter_context(acting_as(MODEL))
        for owner, name, member in (*entrances(), *_REPLACEMENTS):
            if name in vars(owner) or name == "__class__":
                undo.callback(setattr, owner, name, vars(owner).get(name, type(owner)))
            else:
                undo.callback(delattr, owner, name)
            setattr(owner, name, member)
        yield

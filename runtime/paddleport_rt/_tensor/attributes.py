"""Attributes that Paddle's tensors and dtypes lack, and those of its own that make an alias."""

from __future__ import annotations

import functools
import math
from typing import Any

import paddle

from .. import _functions as ops
from .._core import aliases, freezing, higher_order, nodes
from .._core.devices import device_of
from .._core.dtypes import COMPLEX, FLOATING, TENSOR_TYPES, Tensor, complex_dtype, dtype_name, kind, real_dtype
from .._core.grads import assign_grad
from .._core.meta import is_meta
from .._core.registry import RUNTIME

_ADDED = {
    "H": lambda self: ops.conj(ops.t(self)),
    "mH": lambda self: ops.adjoint(self),
    "nbytes": lambda self: math.prod(self.shape) * self.itemsize,
    "is_cpu": lambda self: device_of(self).type == "cpu",
    "is_meta": lambda self: is_meta(self) and device_of(self).type == "meta",
    "names": lambda self: (None,) * self.ndim,
    "_version": lambda self: self.inplace_version,
    "_cdata": id,
    "_base": lambda self: found[0] if (found := aliases.ancestry(self))[1] else None,
    # Paddle has no tensors of these kinds.
    **dict.fromkeys(("is_mps", "is_xla", "is_xpu", "is_mkldnn", "is_nested", "is_quantized"), lambda _: False),
}
_ADDED_TO_DTYPES = {
    "is_floating_point": property(lambda self: kind(self) == FLOATING),
    "is_complex": property(lambda self: kind(self) == COMPLEX),
    "is_signed": property(lambda self: self not in (paddle.bool, paddle.uint8)),
    "itemsize": property(paddle.base.core.size_of_dtype),
    # As in torch, a copy of a dtype is the dtype itself, so that `is` compares them.
    "__copy__": lambda self: self,
    "__deepcopy__": lambda self, memo: self,
    "__reduce_ex__": lambda self, protocol: (
        dtype_name(self) if getattr(paddle, dtype_name(self), None) is self else object.__reduce_ex__(self, protocol)
    ),
    "to_real": real_dtype,
    "to_complex": complex_dtype,
}


def dtype_str(value: Any, /) -> str:
    """`str(value)`, with torch's spelling for a dtype."""
    return str(value).replace("paddle.", "torch.") if isinstance(value, paddle.dtype) else str(value)


def named_as_in_torch(cls: type, /) -> type:
    """For reading a type's name: a class that has torch's name for a tensor's type, and any other type itself."""
    if not issubclass(cls, TENSOR_TYPES):
        return cls
    if cls in TENSOR_TYPES:
        return type("Tensor", (), {"__module__": "torch"})
    return type(cls.__name__, (), {"__module__": cls.__module__.replace(RUNTIME, "torch")})


def transposing(name: str, native: Any) -> property:
    def get(self: Tensor) -> Tensor:
        try:
            view = native.fget(self)
            return aliases.track(aliases.whole_view(self) if view is self else view, self, get, ())
        except (ValueError, RuntimeError):
            ndim = self.ndim
            if name == "mT":
                return ops.permute(self, [*range(ndim - 2), -1, -2]) if ndim else self
            return ops.permute(self, range(ndim)[::-1])

    return property(get)


class _Count(int):
    """Paddle's `x.size`: the number of elements, which can be called. Paddle's own takes five times as long to make."""

    sizes: tuple[int, ...]

    def __call__(self, dim: int | None = None) -> Any:
        return paddle.Size(self.sizes) if dim is None else self.sizes[dim]


@functools.lru_cache(maxsize=256)
def _count_of(*sizes: int) -> _Count:
    count = _Count(math.prod(sizes))
    count.sizes = sizes
    return count


SIZE = property(lambda self: _count_of(*self.shape))


def aliased_data(native: Any) -> property:
    return property(aliases.data_of, native.__set__)


def watching_inputs(native: Any) -> property:
    def assign(self: Tensor, value: bool) -> None:
        if not isinstance(value, bool):
            raise RuntimeError(f"requires_grad takes True or False, not a value of type {type(value).__name__}")
        if not (self.is_leaf or self.stop_gradient):
            raise RuntimeError("requires_grad can be assigned only on leaf variables; use detach()")
        if value and kind(self.dtype) < FLOATING:
            raise RuntimeError("requires_grad=True needs a floating point or complex dtype")
        if self.is_leaf and value is self.stop_gradient:
            (freezing.unfreeze if value else freezing.freeze)(self)
        else:
            native.fset(self, value)
        if value and type(self) is Tensor:
            higher_order.expect()

    return property(native.fget, assign)


def add_attributes() -> None:
    for owner in TENSOR_TYPES:
        for name, get in _ADDED.items():
            if not hasattr(owner, name):
                setattr(owner, name, property(get))
    for name, member in _ADDED_TO_DTYPES.items():
        setattr(paddle.base.core.DataType, name, member)
    if hasattr(paddle.base.core, "GradNodeBase"):
        paddle.base.core.GradNodeBase.register_hook = nodes.register_hook
    paddle.Tensor._grad = property(lambda self: self.grad, assign_grad)

"""A tensor as another dtype or as Python's values, and questions about it."""

from __future__ import annotations

from typing import Any

from .dtypes import DTYPES, dtype, to_numpy
from .kernels.creation import assign
from .kernels.elementwise import cast
from .places import Place, place_of
from .table import METHODS, Primitive, check, public
from .tensor import Tensor

_CASTS = {
    "bool": "bool",
    "char": "int8",
    "short": "int16",
    "int": "int32",
    "long": "int64",
    "half": "float16",
    "float": "float32",
    "double": "float64",
    "cfloat": "complex64",
    "cdouble": "complex128",
}


def _method(name: str, function: Primitive) -> None:
    public(name, function=False, refused="memory_format")(function)


@public(function=False)
def astype(x: Tensor, dtype: Any) -> Tensor:
    return x if to_numpy(dtype) == x._values.dtype else cast(x, dtype)


@public(function=False)
def contiguous(x: Tensor, memory_format: Any = None) -> Tensor:
    if not x.is_contiguous():  # the receiver itself moves
        x._set_impl(assign(x))
    return x


for _name, _dtype in _CASTS.items():
    _method(_name, lambda x, *, _to=_dtype: astype(x, _to))
_method("byte", lambda x: astype(astype(x, "int8") if x._values.dtype.kind in "fc" else x, "uint8"))
_method("type_as", lambda x, other: astype(x, other.dtype))
public("clone", function=False)(lambda x, memory_format=None: assign(x))
_method("cpu", lambda x: x)
_method("is_sparse_coo", lambda x: False)
_method("is_sparse_csr", lambda x: False)
_method("is_sparse", lambda x: False)
_method("detach_", lambda x: x)
_method("dim", lambda x: x.ndim)
_method("ndimension", lambda x: x.ndim)
_method("element_size", lambda x: x.itemsize)
_method("tolist", lambda x: x._values.tolist())
public("is_tensor", method=False)(lambda x: isinstance(x, Tensor))
public("is_complex")(lambda x: x._values.dtype.kind == "c")
public("is_floating_point")(lambda x: x._values.dtype.kind == "f")


@public(function=False, refused="memory_format tensor")
def to(x: Tensor, *args: Any, non_blocking: bool = False, copy: bool = False, **named: Any) -> Tensor:
    if not args and not named:
        raise TypeError("to() needs a device, a dtype or a tensor")
    result = x
    for given in (*args, *named.values()):
        if isinstance(given, (Tensor, dtype)) or (isinstance(given, str) and given in DTYPES):
            # A dtype that is named by a string never equals the tensor's.
            result = (cast if isinstance(given, str) else astype)(
                x, given.dtype if isinstance(given, Tensor) else given
            )
        elif given is not None and not isinstance(given, bool):
            check(isinstance(given, (str, Place)), "the device must be a string or a place")
            place_of(given)
    return assign(x) if copy and result is x else result


@public("requires_grad_", function=False, refused="mode")
def _set_requires_grad(x: Tensor, requires_grad: bool = True) -> Tensor:
    x.requires_grad = requires_grad
    return x


@public(function=False)
def item(x: Tensor) -> Any:
    check(x._values.size == 1, "a Python number needs a tensor with exactly one element")
    return x._values.item()


def _as_python(convert: Primitive) -> Primitive:
    def method(x: Tensor) -> Any:
        assert x._values.size == 1, "only one element variable can be converted to a Python value"
        return convert(x._values)

    return method


def _length(x: Tensor) -> int:
    assert x.ndim, "len() of a 0-D tensor is wrong"
    return len(x._values)


METHODS.update(
    __float__=_as_python(float),
    __int__=_as_python(int),
    __index__=_as_python(int),
    __complex__=_as_python(lambda values: complex(values if values.dtype.kind == "c" else values.astype("complex64"))),
    __bool__=_as_python(lambda values: bool(values > 0)),
    __len__=_length,
)

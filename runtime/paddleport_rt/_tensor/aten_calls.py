"""Calls on a wrapper subclass, as the aten operators that its `__torch_dispatch__` expects.

torch breaks a composite operation into simpler operators first, and `decompositions.py` does that for the common ones.
Any other arrives whole, unless the program has named one of its parts: a handler for that part would be missed.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from .. import _functions as ops
from .._core import overriding
from .._core.errors import refuse
from .._core.kernels import tensors_in
from .aten_operators import composites, named, operator_for, send
from .decompositions import DECOMPOSITIONS
from .operators import BINARY, UNARY

_CASTS = {"to", "cpu", "cuda", "type_as", "long", "int", "short", "bool", "float", "double", "half", "bfloat16"}
# They are answered from the wrapper itself.
_QUERIES = {"dim", "size", "numel", "nelement", "stride", "element_size", "is_floating_point", "is_complex"}


def _check_unhandled(name: str, parts: list[str]) -> None:
    if missed := sorted(named.intersection([name, *parts, *(f"{each}_" for each in parts if name.endswith("_"))])):
        why = f"torch hands a __torch_dispatch__ the parts of this operation, which matters to one that knows {missed}"
        refuse(f"torch.{name}", f"{why}; handle it in __torch_function__, or unwrap the tensor first")


def _whole(name: str, func: Callable[..., Any], args: Any, kwargs: dict[str, Any]) -> Any:
    first, later = composites().get(name.removesuffix("_"), (None, None))
    if first:
        _check_unhandled(name, first)
    called = operator_for(name, func)
    result = send(called.out if "out" in kwargs else called, *args, **kwargs)
    if later and any(map(overriding.is_wrapper, tensors_in(result))):
        _check_unhandled(name, later)
    return result


def _cast(wrapper: Any, func: Callable[..., Any], args: Any, kwargs: dict[str, Any]) -> Any:
    def small(each: Any) -> Any:
        return ops.empty(1, dtype=each.dtype, device=each.device) if overriding.is_wrapper(each) else each

    result = func(first := small(args[0]), *map(small, args[1:]), **kwargs)
    if result is first or args[0] is not wrapper:
        return args[0] if result is first else result
    return send("_to_copy", wrapper, dtype=result.dtype, device=result.device)


def dispatch(wrapper: Any, func: Callable[..., Any], args: Any, kwargs: dict[str, Any]) -> Any:
    name = UNARY.get(func.__name__, func.__name__)
    if name in _QUERIES or name == "requires_grad_":
        return NotImplemented
    if not overriding.is_wrapper(wrapper):
        why = "here it is called only for a tensor from _make_wrapper_subclass; use that, or __torch_function__"
        refuse(f"{type(wrapper).__name__}.__torch_dispatch__", why)
    kwargs = {key: value for key, value in kwargs.items() if key != "out" or value is not None}
    if name in _CASTS:
        return _cast(wrapper, func, args, kwargs)
    if name in ("contiguous", "is_contiguous"):
        return wrapper if name == "contiguous" else True
    if name in BINARY and name not in DECOMPOSITIONS:
        name, reflected = BINARY[name]
        args = args[::-1] if reflected else args
    decompose = DECOMPOSITIONS.get(name)
    result = decompose(*args, **kwargs) if decompose and "out" not in kwargs else NotImplemented
    if result is NotImplemented:
        result = _whole("sort.stable" if name == "sort" and "stable" in kwargs else name, func, args, kwargs)
    # Whatever the handler returns, a write gives back the tensor that was written to.
    return args[0] if name.endswith("_") and not name.endswith("__") else kwargs.get("out", result)

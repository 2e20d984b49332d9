"""`torch.autograd.functional`. `vectorize` chooses only how torch computes the same values."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from .._core import higher_order
from .._core.dtypes import is_tensor
from ._engine import as_tuple
from ._linearization import Linearization, track
from .grad_mode import enable_grad

__all__ = ["hessian", "hvp", "jacobian", "jvp", "vhp", "vjp"]

Function = Callable[..., Any]


def _like(model: Any, parts: Any) -> Any:
    return tuple(parts) if isinstance(model, tuple) else next(iter(parts))


def _tensors(value: Any, what: str) -> tuple[Any, ...]:
    parts = value if isinstance(value, tuple) else (value,)
    if not all(map(is_tensor, parts)):
        raise TypeError(f"the {what} must be a tensor, or a tuple that holds tensors")
    return parts


@enable_grad()
def _run(func: Function, inputs: Any, create_graph: bool, strict: bool) -> tuple[Linearization, Any]:
    tracked = [track(each, create_graph) for each in _tensors(inputs, "inputs")]
    with higher_order.likely_if(create_graph):
        outputs = func(*tracked)
    point = Linearization(tracked, _tensors(outputs, "outputs of the function"), create_graph, strict)
    return point, _like(outputs, map(point.settle, point.outputs))


def _gradient_at(func: Function, inputs: Any, create_graph: bool, strict: bool) -> tuple[Linearization, Any]:
    """The linearization of a scalar function's gradient, and the function's value."""
    point, value = _run(func, inputs, create_graph, strict)
    if not is_tensor(value) or value.size != 1:
        raise RuntimeError("The function should return a Tensor with a single element")
    gradients = Linearization(point.inputs, point.outputs, True, strict).vjp([None])
    return Linearization(point.inputs, gradients, create_graph, strict), value


def _vectors(v: Any, count: int) -> tuple[Any, ...]:
    return (None,) * count if v is None else as_tuple(v)


def vjp(func: Function, inputs: Any, v: Any = None, create_graph: bool = False, strict: bool = False) -> Any:
    point, outputs = _run(func, inputs, create_graph, strict)
    return outputs, _like(inputs, point.vjp(_vectors(v, len(point.outputs))))


def jvp(func: Function, inputs: Any, v: Any = None, create_graph: bool = False, strict: bool = False) -> Any:
    point, outputs = _run(func, inputs, create_graph, strict)
    return outputs, _like(outputs, point.jvp(_vectors(v, len(point.inputs))))


def jacobian(
    func: Function,
    inputs: Any,
    create_graph: bool = False,
    strict: bool = False,
    vectorize: bool = False,
    strategy: str = "reverse-mode",
) -> Any:
    point, outputs = _run(func, inputs, create_graph, strict)
    return _like(outputs, (_like(inputs, row) for row in point.jacobian(strategy == "forward-mode")))


def hessian(
    func: Function,
    inputs: Any,
    create_graph: bool = False,
    strict: bool = False,
    vectorize: bool = False,
    outer_jacobian_strategy: str = "reverse-mode",
) -> Any:
    point, _ = _gradient_at(func, inputs, create_graph, strict)
    return _like(inputs, (_like(inputs, row) for row in point.jacobian()))


def vhp(func: Function, inputs: Any, v: Any = None, create_graph: bool = False, strict: bool = False) -> Any:
    point, value = _gradient_at(func, inputs, create_graph, strict)
    return value, _like(inputs, point.vjp(_vectors(v, len(point.inputs))))


def hvp(func: Function, inputs: Any, v: Any = None, create_graph: bool = False, strict: bool = False) -> Any:
    """Where the Hessian is symmetric this is `vhp`, which needs one derivative less."""
    before = higher_order.lopsided_gradients
    point, value = _gradient_at(func, inputs, create_graph, strict)
    product = point.vjp if higher_order.lopsided_gradients == before else point.jvp
    return value, _like(inputs, product(_vectors(v, len(point.inputs))))

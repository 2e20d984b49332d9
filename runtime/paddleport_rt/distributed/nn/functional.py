"""Collectives that return their results and pass gradients back to every process."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import paddle

from ..._core.dtypes import Tensor
from ..._core.errors import refuse
from ...autograd.function import Function
from .. import _collectives
from .._groups import get_rank, get_world_size
from .._transport import ReduceOp

__all__ = ["all_gather", "all_reduce", "broadcast", "reduce"]

_Exchange = Callable[[Tensor], Tensor]


class _Linear(Function):
    """An exchange, with the one that is its transpose."""

    @staticmethod
    def forward(ctx: Any, tensor: Tensor, there: _Exchange, back: _Exchange) -> Tensor:
        ctx.exchanges = back, there
        return there(tensor)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> Any:
        return _Linear.apply(gradient, *ctx.exchanges), None, None


def _on_copy(collective: Callable[..., Any], *args: Any) -> _Exchange:
    def exchange(tensor: Tensor) -> Tensor:
        collective(copy := tensor.detach().clone(), *args)
        return copy

    return exchange


def _check_linear(name: str, op: ReduceOp, tensor: Tensor) -> None:
    if op not in (ReduceOp.SUM, ReduceOp.AVG) and not tensor.stop_gradient:
        refuse(f"torch.distributed.nn.functional.{name}", "only SUM and AVG have a gradient")


def all_reduce(tensor: Tensor, op: ReduceOp = ReduceOp.SUM, group: Any = None) -> Tensor:
    _check_linear("all_reduce", op, tensor)
    exchange = _on_copy(_collectives.all_reduce, op, group)
    return _Linear.apply(tensor, exchange, exchange)


def broadcast(tensor: Tensor, src: int, group: Any = None) -> Tensor:
    def back(gradient: Tensor) -> Tensor:
        total = _on_copy(_collectives.reduce, src, ReduceOp.SUM, group)(gradient)
        return total if get_rank() == src else paddle.zeros_like(total)

    return _Linear.apply(tensor, _on_copy(_collectives.broadcast, src, group), back)


def reduce(tensor: Tensor, dst: int, op: ReduceOp = ReduceOp.SUM, group: Any = None) -> Tensor:
    _check_linear("reduce", op, tensor)
    there, back = _on_copy(_collectives.reduce, dst, op, group), _on_copy(_collectives.broadcast, dst, group)
    return _Linear.apply(tensor, there, back)


def all_gather(tensor: Tensor, group: Any = None) -> tuple[Tensor, ...]:
    def there(part: Tensor) -> Tensor:
        whole = paddle.empty([get_world_size(group), *part.shape], part.dtype)
        _collectives.all_gather_into_tensor(whole, part, group)
        return whole

    def back(whole: Tensor) -> Tensor:
        _collectives.reduce_scatter_tensor(part := paddle.empty(whole.shape[1:], whole.dtype), whole, group=group)
        return part

    whole = _Linear.apply(tensor, there, back)
    return tuple(whole[rank].clone() for rank in range(whole.shape[0]))

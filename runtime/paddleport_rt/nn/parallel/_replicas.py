"""The steps of `DataParallel`. Paddle runs a backward pass on one card, so every piece lies on the first."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from typing import Any

import paddle

from ... import _functions as ops
from ..._core.dtypes import Tensor, is_tensor
from ..._core.moves import on_card
from ..._core.places import tensor_card
from ..modules.module import Module
from ..parameter import is_lazy


def _like(container: Any, items: Any) -> Any:
    return getattr(container, "_make", type(container))(items)


def scattered(value: Any, cards: Sequence[int], dim: int) -> list[Any]:
    """A value for each card. There are fewer where a tensor has too few rows."""
    if is_tensor(value):
        pieces = zip(ops.chunk(on_card(value, cards[0]), len(cards), dim), cards)
        # Only a piece that torch would leave where it is shares the input's memory.
        was_on_first = tensor_card(value) == cards[0]
        return [ops.clone(piece) if was_on_first and card != cards[0] else piece for piece, card in pieces]
    if not isinstance(value, (tuple, list, dict)) or not value:
        return [value] * len(cards)
    items = value.items() if isinstance(value, dict) else value
    rows = zip(*(scattered(each, cards, dim) for each in items))
    if isinstance(value, dict) or hasattr(value, "_fields"):
        return [_like(value, row) for row in rows]
    return [row if isinstance(value, tuple) else list(row) for row in rows]


def gathered(values: Sequence[Any], card: int | None, dim: int) -> Any:
    if (first := values[0]) is None:
        return None
    if isinstance(first, dict):
        if any(len(each) != len(first) for each in values):
            raise ValueError("the replicas of DataParallel returned dictionaries of different lengths")
        return _like(first, ((key, gathered([each[key] for each in values], card, dim)) for key in first))
    if not is_tensor(first):
        return _like(first, (gathered(column, card, dim) for column in zip(*values, strict=True)))
    if dim == 0 and not any(each.ndim for each in values):
        warnings.warn(
            "Was asked to gather along dimension 0, and each replica gave a scalar: they make a vector", stacklevel=2
        )
        return on_card(ops.stack(values), card)
    return on_card(ops.cat(values, dim), card)


def _stand_in(tensor: Tensor, is_first: bool) -> Tensor:
    if is_lazy(tensor):
        raise RuntimeError("run a lazy module once before calling it through DataParallel")
    if not is_first:
        return ops.clone(tensor)
    return tensor[...] if paddle.is_grad_enabled() and not tensor.stop_gradient else tensor


def replica_of(module: Module, is_first: bool) -> Module:
    """Assignments to a replica are lost. Only the first shares the module's memory, so only its writes last."""
    tensors = {id(each): _stand_in(each, is_first) for each in (*module.parameters(), *module.buffers())}
    originals = [each for each in module.modules() if isinstance(each, Module)]
    copies: dict[int, Any] = {id(each): object.__new__(type(each)) for each in originals}
    for each, copy in zip(originals, copies.values()):
        parameters = {name: tensors[id(tensor)] for name, tensor in each._parameters.items() if tensor is not None}
        vars(copy).update(
            vars(each),
            _parameters={name: None for name in each._parameters if name not in parameters},
            _buffers={name: tensors.get(id(tensor)) for name, tensor in each._buffers.items()},
            _modules={name: copies.get(id(child), child) for name, child in each._modules.items()},
            _former_parameters=parameters,
            _is_replica=True,
        )
        vars(copy).update(parameters)  # they are no leaves, so `parameters()` does not list them
    return copies.get(id(module), module)

"""What `vmap`'s loop needs to behave as one batched call: the samples' draws, and their results."""

from __future__ import annotations

import contextlib
import weakref
from collections.abc import Sequence
from typing import Any

from . import _functions as ops
from ._core import meta, random
from ._core.dtypes import Tensor, is_tensor
from ._core.kernels import tensors_in
from .overrides import TorchFunctionMode


def check_randomness(randomness: str) -> None:
    if randomness not in ("error", "different", "same"):
        raise RuntimeError(f"unknown randomness {randomness!r}; choose 'same', 'different' or 'error'")


def _are_equal(first: Any, other: Any) -> bool:
    """Only a tensor can be batched, and only one that has values can show it."""
    if first is other or not isinstance(first, Tensor) or meta.is_meta(first):
        return True
    return first.shape == other.shape and bool(ops.all(ops.isclose(first, other, 0, 0, equal_nan=True)))


class SampleDraws:
    """The random numbers of one call of `vmap`."""

    def __init__(self, randomness: str) -> None:
        check_randomness(randomness)
        self.randomness, self.position = randomness, 0
        self.drawn: list[tuple[random.Draw, Tensor]] = []

    def for_next_sample(self) -> contextlib.AbstractContextManager[None]:
        self.position = 0
        return contextlib.nullcontext() if self.randomness == "different" else random.watched_by(self.answer)

    def answer(self, outer: random.Source, request: random.Draw) -> Tensor:
        if self.randomness == "error":
            raise RuntimeError(
                "vmap: a random operation ran in randomness error mode; pass randomness='different' or 'same'"
            )
        if self.position == len(self.drawn):
            self.drawn.append((request, outer(request)))
        first, values = self.drawn[self.position]
        self.position += 1
        if not all(map(_are_equal, first.parameters.values(), request.parameters.values())):
            raise RuntimeError("vmap: with randomness='same', a distribution cannot depend on the batch")
        return ops.clone(values)


class Batched(TorchFunctionMode):
    """Follows which tensors come from the batch. It errs towards too few, which then show by their values."""

    def __init__(self, inputs: Sequence[Tensor]) -> None:
        self.tensors = weakref.WeakValueDictionary({id(each): each for each in inputs})

    def __contains__(self, value: Any) -> bool:
        return id(value) in self.tensors

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        result = func(*args, **(kwargs or {}))
        if issubclass(type(result), Tensor):
            lends_only_facts = func.__name__ == "to" or func.__name__.endswith("_as")
            if any(each in self for each in tensors_in(args[:1] if lends_only_facts else (args, kwargs))):
                self.tensors[id(result)] = result
        return result


def joined(results: Sequence[Any], dim: int | None, batched: Batched) -> Any:
    """One result of `vmap`, from that of each sample."""
    if dim is not None:
        if not is_tensor(results[0]):
            raise ValueError(f"vmap: a result of type {type(results[0]).__name__} needs None in out_dims")
        return ops.stack(results, dim)
    if results[0] in batched or not all(_are_equal(results[0], each) for each in results):
        raise ValueError("vmap: a result that depends on the batch cannot have None in out_dims")
    return results[0]

"""A trace has only examples. Which of their sizes may vary is found by trying others on the eager model."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

import paddle
from paddle.static import InputSpec

from .._core.dtypes import Tensor
from .._core.kernels import map_tensors
from .._core.scattering import take_slices
from .._static import probes

# Sizes that change together, as (number of the tensor, dimension).
Group = frozenset[tuple[int, int]]


def for_each_tensor(examples: Any, make: Callable[[int, Tensor], Any]) -> Any:
    numbers = iter(range(len(probes.leaves(examples))))
    return paddle.utils.map_structure(lambda x: make(next(numbers), x) if isinstance(x, Tensor) else x, examples)


def resized(examples: Any, group: Group, size: int) -> Any:
    """With their own elements repeated, which keeps indices and masks valid."""

    def resize(number: int, tensor: Tensor) -> Tensor:
        for dim in (dim for each, dim in group if each == number):
            tensor = take_slices(tensor.contiguous(), dim, paddle.arange(size) % tensor.shape[dim])
        return tensor

    return for_each_tensor(map_tensors(paddle.clone, examples), resize)


def _varying(model: Any, examples: Any) -> dict[Group, list[Any]]:
    """Each group that the model lets vary, with arguments in which it does."""
    places = {(n, dim): size for n, x in enumerate(probes.leaves(examples)) for dim, size in enumerate(x.shape) if size}
    found: dict[Group, list[Any]] = {}
    for (_, dim), size in places.items():
        equal = [place for place in places if places[place] == size]
        for group in (frozenset(place for place in equal if place[1] == dim), frozenset(equal)):
            if any(group & known for known in found):
                break
            sizes = sorted({2 * size, size + 1, size if dim else 1} - {size})
            calls = [call for n in sizes if probes.accepts(model, call := resized(examples, group, n))]
            if calls:
                found[group] = calls
    return found


def attempts(model: Any, examples: Any) -> Iterator[tuple[Any, list[Any]]]:
    """Specs, with arguments to check them on: first with the most open sizes, then the batch alone, then none."""
    found = _varying(model, examples)
    batch = [group for group in found if any(dim == 0 for _, dim in group)]
    for groups in dict.fromkeys(map(tuple, (found, batch, ()))):
        opened = frozenset().union(*groups)

        def spec(number: int, tensor: Tensor, opened: Group = opened) -> InputSpec:
            shape = [None if (number, dim) in opened else size for dim, size in enumerate(tensor.shape)]
            return InputSpec(shape, tensor.dtype, f"input_{number}")

        yield for_each_tensor(examples, spec), [examples, *(call for group in groups for call in found[group])]

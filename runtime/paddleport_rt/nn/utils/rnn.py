"""Batches of sequences that differ in length: padded, or packed step by step."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import paddle

from ... import _functions as ops
from ... import method
from ..._core.dtypes import Tensor, cast, is_tensor
from ..._core.moves import beside
from ..._core.places import on_place_of_inputs

__all__ = [
    "PackedSequence", "invert_permutation", "pack_padded_sequence", "pack_sequence", "pad_packed_sequence",
    "pad_sequence", "unpack_sequence", "unpad_sequence",
]  # fmt: skip


class _PackedFields(NamedTuple):
    data: Tensor
    batch_sizes: Tensor
    sorted_indices: Tensor | None
    unsorted_indices: Tensor | None


class PackedSequence(_PackedFields):
    def __new__(
        cls,
        data: Any,
        batch_sizes: Tensor | None = None,
        sorted_indices: Tensor | None = None,
        unsorted_indices: Tensor | None = None,
    ) -> PackedSequence:
        if batch_sizes is None:
            data, batch_sizes = data
        if unsorted_indices is None:
            unsorted_indices = invert_permutation(sorted_indices)
        return super().__new__(cls, data, batch_sizes, sorted_indices, unsorted_indices)

    def to(self, *args: Any, **kwargs: Any) -> PackedSequence:
        return self._with_data(method.to(self.data, *args, **kwargs))

    def _with_data(self, data: Tensor) -> PackedSequence:
        if data is self.data:
            return self
        orders = (None if order is None else method.to(order, device=data.place) for order in self[2:])
        return type(self)(data, self.batch_sizes, *orders)

    @property
    def is_cuda(self) -> bool:
        return self.data.is_cuda


def _on_data(name: str) -> Callable[..., PackedSequence]:
    return lambda self, *args, **kwargs: self._with_data(getattr(method, name)(self.data, *args, **kwargs))


for _name in ("cpu", "cuda", "pin_memory", "double", "float", "half", "long", "int", "short", "char", "byte"):
    setattr(PackedSequence, _name, _on_data(_name))


def invert_permutation(permutation: Tensor | None) -> Tensor | None:
    return None if permutation is None else paddle.argsort(permutation)


def _as_lengths(lengths: Any) -> Any:
    return np.array(lengths.tolist() if is_tensor(lengths) else [int(length) for length in lengths], np.int64)


def _on_cpu(integers: Any) -> Tensor:
    return paddle.to_tensor(integers, "int64", place=paddle.CPUPlace())


def pack_padded_sequence(
    input: Tensor, lengths: Any, batch_first: bool = False, enforce_sorted: bool = True
) -> PackedSequence:
    lengths = _as_lengths(lengths)
    steps, batch = input.shape[:2][:: -1 if batch_first else 1]
    if lengths.shape != (batch,):
        raise RuntimeError(f"there are {lengths.size} lengths for a batch of {batch}")
    if 0 in input.shape or lengths.min() <= 0 or lengths.max() > steps:
        raise RuntimeError(f"each length must be from 1 to {steps}; they are {lengths}")
    if enforce_sorted and (np.diff(lengths) > 0).any():
        raise RuntimeError("lengths must be sorted, longest first; or pass enforce_sorted=False")
    order = np.argsort(-lengths, kind="stable")
    step, rank = np.nonzero(np.arange(lengths.max())[:, None] < lengths[order])
    rows = order[rank] * steps + step if batch_first else step * batch + order[rank]
    data = ops.index_select(ops.flatten(input, 0, 1), 0, paddle.to_tensor(rows))
    return PackedSequence(
        data, _on_cpu(np.bincount(step)), None if enforce_sorted else beside(paddle.to_tensor(order), data)
    )


def pad_packed_sequence(
    sequence: PackedSequence, batch_first: bool = False, padding_value: float = 0.0, total_length: int | None = None
) -> tuple[Tensor, Tensor]:
    data, sizes = sequence.data, _as_lengths(sequence.batch_sizes)
    if total_length is not None:
        if total_length < len(sizes):
            raise ValueError(f"Expected total_length to be at least {len(sizes)}, but got {total_length}")
        sizes = np.pad(sizes, (0, int(total_length) - len(sizes)))
    present = np.arange(sizes[0]) < sizes[:, None]
    rows = np.where(present, present.cumsum().reshape(present.shape) - 1, data.shape[0])  # the last row is the padding
    order = slice(None) if sequence.unsorted_indices is None else _as_lengths(sequence.unsorted_indices)
    rows = rows[:, order].T if batch_first else rows[:, order]
    source = ops.cat([data, ops.full([1, *data.shape[1:]], padding_value, dtype=data.dtype)])
    padded = ops.index_select(source, 0, paddle.to_tensor(rows.ravel()))
    return ops.reshape(padded, [*rows.shape, *data.shape[1:]]), _on_cpu(present.sum(0)[order])


@on_place_of_inputs
def pad_sequence(
    sequences: Any, batch_first: bool = False, padding_value: float = 0.0, padding_side: str = "right"
) -> Tensor:
    sequences = list(sequences)
    if not sequences:
        raise RuntimeError("received an empty list of sequences")
    if padding_side not in ("left", "right"):
        raise RuntimeError(f"padding_side is 'left' or 'right', not {padding_side!r}")
    first, longest = sequences[0], max(sequence.shape[0] for sequence in sequences)
    filler = ops.full([longest, *first.shape[1:]], padding_value, dtype=first.dtype)
    pieces = []
    for sequence in sequences:
        pair = [cast(sequence, first.dtype), filler[sequence.shape[0] :]]
        pieces += pair if padding_side == "right" else pair[::-1]
    padded = ops.reshape(ops.cat(pieces), [len(sequences), *filler.shape])
    return padded if batch_first else method.contiguous(ops.transpose(padded, 0, 1))


def unpad_sequence(padded_sequences: Tensor, lengths: Tensor, batch_first: bool = False) -> list[Tensor]:
    sequences = ops.unbind(padded_sequences, 0 if batch_first else 1)
    return [sequence[:length].clone() for sequence, length in zip(sequences, _as_lengths(lengths).tolist())]


def pack_sequence(sequences: Sequence[Tensor], enforce_sorted: bool = True) -> PackedSequence:
    lengths = [sequence.shape[0] for sequence in sequences]
    return pack_padded_sequence(pad_sequence(sequences, batch_first=True), lengths, True, enforce_sorted)


def unpack_sequence(packed_sequences: PackedSequence) -> list[Tensor]:
    return unpad_sequence(*pad_packed_sequence(packed_sequences, batch_first=True), batch_first=True)

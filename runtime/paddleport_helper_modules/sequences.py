"""Batches of sequences that differ in length."""

from typing import Any, NamedTuple

import numpy as np
import paddle


def pad_sequence(sequences: Any, batch_first: bool = False, padding_value: float = 0.0) -> Any:
    longest = np.max([len(each) for each in sequences])
    shapes = ([int(longest) - len(each), *each.shape[1:]] for each in sequences)
    rows = [
        paddle.concat([each, paddle.full(shape, padding_value, each.dtype)]) for each, shape in zip(sequences, shapes)
    ]
    return paddle.stack(rows, 0 if batch_first else 1)


class PackedSequence(NamedTuple):
    data: Any
    batch_sizes: Any
    sorted_indices: Any = None
    unsorted_indices: Any = None

    def passed_through(self, run: Any, states: list[Any]) -> tuple[Any, list[Any]]:
        """`run` takes padded steps, the first states and the lengths."""
        steps, lengths = pad_packed_sequence(self)
        output, states = run(steps, states, lengths)
        rows = output if self.sorted_indices is None else output.index_select(self.sorted_indices, 1)
        return self._replace(data=rows.flatten(0, 1).index_select(_packed_places(self.batch_sizes))), states


def _packed_places(batch_sizes: Any) -> Any:
    """Where each row of the packed data lies among the padded steps, once those are flattened."""
    sizes = batch_sizes.numpy()
    return paddle.to_tensor(np.flatnonzero(np.arange(sizes[0]) < sizes[:, None]))


def pack_padded_sequence(input: Any, lengths: Any, batch_first: bool = False, enforce_sorted: bool = True) -> Any:
    counts, steps = np.array([int(each) for each in lengths]), input.moveaxis(1, 0) if batch_first else input
    order = None if enforce_sorted else paddle.to_tensor(np.argsort(-counts, kind="stable"))
    sizes = paddle.to_tensor((counts > np.arange(counts.max())[:, None]).sum(1)).cpu()
    rows = (steps if order is None else steps.index_select(order, 1)).flatten(0, 1)
    return PackedSequence(
        rows.index_select(_packed_places(sizes)), sizes, order, order if order is None else order.argsort()
    )


def pad_packed_sequence(
    sequence: Any, batch_first: bool = False, padding_value: float = 0.0, total_length: int | None = None
) -> tuple[Any, Any]:
    data, sizes, _, order = sequence
    shape = [total_length or len(sizes), int(sizes[0]), *data.shape[1:]]
    padding = paddle.full([shape[0] * shape[1], *shape[2:]], padding_value, data.dtype)
    steps = paddle.scatter(padding, _packed_places(sizes), data).reshape(shape)
    lengths = paddle.to_tensor((sizes.numpy()[:, None] > np.arange(shape[1])).sum(0))
    if order is not None:
        steps, lengths = steps.index_select(order, 1), lengths[order]
    return steps.moveaxis(1, 0) if batch_first else steps, lengths.cpu()

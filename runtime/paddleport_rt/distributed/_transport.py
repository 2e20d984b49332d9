"""The three exchanges on Paddle's group that every collective is made of. None changes its argument.

Paddle's kernels take only contiguous, non-empty tensors of some dtypes, and end the process on others. So data that
is only moved travels as bytes, and data that is reduced travels in a dtype that every backend has.
"""

from __future__ import annotations

import enum
import functools
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import paddle
from paddle.base import core

from .._core import places
from .._core.aliases import native_detach
from .._core.dtypes import BOOL, COMPLEX, FLOATING, Tensor, cast, kind
from .._core.moves import on_card
from .._core.writes import write
from ..sparse._tensor import SparseTensor
from ._groups import ProcessGroup, get_node_local_rank, world


class ReduceOp(enum.Enum):
    SUM, AVG, PRODUCT, MIN, MAX, BAND, BOR, BXOR = range(8)


ReduceOp.RedOpType = ReduceOp  # type: ignore[attr-defined]


_BITWISE = {ReduceOp.BAND: paddle.bitwise_and, ReduceOp.BOR: paddle.bitwise_or, ReduceOp.BXOR: paddle.bitwise_xor}


@places.on_place_of_inputs
def _flat_copy(tensor: Tensor) -> Tensor:
    if not isinstance(tensor, paddle.Tensor):
        raise TypeError(f"Invalid function argument. Expected a torch.Tensor but got {type(tensor)} instead.")
    return paddle.assign(paddle.reshape(native_detach(tensor), [-1])).contiguous()


def _on_device(group: ProcessGroup, tensor: Tensor) -> Tensor:
    """A tensor on the CPU travels by the card that was used last, or before any by the card of this process's rank."""
    if group.backend != "nccl":
        return tensor.cpu()
    card = places.tensor_card(tensor)
    card = places.state.active if card is None else card
    return on_card(tensor, get_node_local_rank(world().rank) % places.CARD_COUNT if card is None else card)


def byte_count(tensor: Tensor) -> int:
    return int(math.prod(tensor.shape) * tensor.element_size())


def as_tensor(data: bytes) -> Tensor:
    return paddle.to_tensor(np.frombuffer(data, np.uint8))


def to_bytes(tensor: Tensor) -> Tensor:
    flat = _flat_copy(tensor)
    return paddle._C_ops.view_dtype(flat, paddle.uint8) if flat.shape[0] else paddle.empty([0], "uint8")


def fill(target: Tensor, value: Tensor) -> None:
    """Write a collective's result into the tensor without autograd recording it, as torch does."""
    if 0 not in target.shape:
        with paddle.no_grad():
            write(target, paddle.reshape(value, target.shape))


def from_bytes(data: Tensor, like: Tensor) -> Tensor:
    if data.shape[0] != byte_count(like):
        raise RuntimeError(f"received {data.shape[0]} bytes for a {like.dtype} tensor of shape {list(like.shape)}")
    if 0 in like.shape:
        return like
    return paddle.reshape(paddle._C_ops.view_dtype(_flat_copy(data), like.dtype), like.shape)


def pack(tensors: Sequence[Tensor]) -> Tensor:
    return paddle.concat([to_bytes(tensor) for tensor in tensors])


def unpack(data: Tensor, targets: Sequence[Tensor]) -> None:
    start = 0
    for target in targets:
        fill(target, from_bytes(data[start : (start := start + byte_count(target))], target))


def broadcast_bytes(group: ProcessGroup, data: Tensor, source: int) -> Tensor:
    if group.native and data.shape[0]:
        group.native.broadcast(data := _on_device(group, _flat_copy(data)), source, True).wait()
    return data


def gather_equal(group: ProcessGroup, flat: Tensor) -> list[Tensor]:
    if not (group.native and (length := flat.shape[0])):
        return [flat] * group.size()
    flat = _on_device(group, flat)
    joined = paddle._C_ops.empty([group.size() * length], flat.dtype, flat.place)
    group.native.all_gather_into_tensor(joined, flat, True).wait()
    return [joined[at : at + length] for at in range(0, joined.shape[0], length)]


def gather_numbers(group: ProcessGroup, numbers: list[int]) -> list[list[int]]:
    return [row.tolist() for row in gather_equal(group, paddle.to_tensor(numbers, "int64"))]


def gather_bytes(group: ProcessGroup, data: Tensor) -> list[Tensor]:
    """Each member's data, of any length."""
    lengths = [length for (length,) in gather_numbers(group, [data.shape[0]])]
    if missing := max(lengths) - data.shape[0]:
        data = paddle.concat([data, paddle.zeros([missing], "uint8")._copy_to(data.place, True)])
    return [row[:length] for row, length in zip(gather_equal(group, data), lengths)]


def reduce_sparse(group: ProcessGroup, tensor: Any, op: ReduceOp) -> None:
    """In place. It ends up with every position that some process holds."""
    held = SparseTensor(tensor._indices(), paddle.ones_like(tensor._indices()[0]), tensor.shape[: tensor.sparse_dim()])
    positions = reduced(group, held.to_dense(), ReduceOp.SUM).reshape(held.shape).to_sparse()._indices()
    values = paddle.gather_nd(reduced(group, tensor.to_dense(), op).reshape(tensor.shape), positions.T)
    tensor.copy_(SparseTensor(positions, values, tensor.shape, True))


def reduced(group: ProcessGroup, tensor: Tensor, op: ReduceOp) -> Tensor:
    """The members' tensors combined, flat."""
    flat, category = _flat_copy(tensor), kind(tensor.dtype)
    if not isinstance(op, ReduceOp):
        raise TypeError(f"op must be a ReduceOp, not {type(op).__name__}")
    if category == COMPLEX and op not in (ReduceOp.SUM, ReduceOp.AVG):
        raise ValueError(f"all_reduce does not support {op} on complex tensors")
    if (op in _BITWISE and category == FLOATING) or (op is ReduceOp.AVG and category < FLOATING):
        raise RuntimeError(f"Cannot use {op} with {tensor.dtype}")
    if not (group.native and flat.shape[0]):
        return flat
    if category == COMPLEX:
        return paddle.as_complex(paddle.reshape(reduced(group, paddle.as_real(flat), op), [-1, 2]))
    if op in _BITWISE:
        return functools.reduce(_BITWISE[op], [from_bytes(row, flat) for row in gather_equal(group, to_bytes(flat))])
    if flat.element_size() < 4:
        flat = cast(flat, paddle.float32 if category == FLOATING else paddle.int32)
    native = getattr(core.ReduceOp, "SUM" if op is ReduceOp.AVG else op.name)
    group.native.all_reduce(flat := _on_device(group, flat), native, True).wait()
    if category == BOOL:
        return flat != 0
    return cast(flat / group.size() if op is ReduceOp.AVG else flat, tensor.dtype)

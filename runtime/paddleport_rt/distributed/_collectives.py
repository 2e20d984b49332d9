"""Collectives on tensors. In a process outside the group each does nothing."""

from __future__ import annotations

import math
from collections.abc import Sequence
from datetime import timedelta
from typing import Any

import paddle

from .. import _functions as ops
from .._core.dtypes import Tensor
from ._groups import ProcessGroup, member_of, rank_in
from ._messages import Receipt, isend
from ._transport import (
    ReduceOp,
    broadcast_bytes,
    byte_count,
    fill,
    from_bytes,
    gather_bytes,
    gather_numbers,
    pack,
    reduce_sparse,
    reduced,
    to_bytes,
    unpack,
)
from ._work import Work, finished


def _one_each(group: ProcessGroup, tensors: Sequence[Tensor] | None, like: Tensor) -> Sequence[Tensor]:
    if not tensors:
        raise ValueError("A list of tensors must be specified on the source or destination rank.")
    if any(tensor.dtype != like.dtype for tensor in tensors):
        raise ValueError(f"Invalid usage of tensors with different dtypes: expected {like.dtype}")
    if len(tensors) != group.size():
        raise RuntimeError(f"invalid tensor list (expected length {group.size()}, got {len(tensors)})")
    return tensors


def _check_whole(group: ProcessGroup, whole: Tensor, part: Tensor) -> None:
    if whole.dtype != part.dtype or math.prod(whole.shape) != group.size() * math.prod(part.shape):
        raise RuntimeError(f"a tensor of shape {list(whole.shape)} is not {group.size()} of {list(part.shape)}")


def _fill_each(targets: Sequence[Tensor], rows: Sequence[Tensor]) -> None:
    for target, row in zip(targets, rows):
        fill(target, from_bytes(row, target))


def barrier(
    group: Any = None, async_op: bool = False, device_ids: Any = None, timeout: timedelta | None = None
) -> Work | None:
    if not (group := member_of(group)):
        return None
    if timeout is None:
        gather_numbers(group, [0])
    else:
        monitored_barrier(group, timeout)
    return finished(async_op)


def monitored_barrier(group: Any = None, timeout: timedelta | None = None, wait_all_ranks: bool = False) -> None:
    if group := member_of(group):
        peers = [rank for rank in range(group.size()) if rank != group.rank()]
        for peer in peers:
            isend(paddle.empty([0]), group=group, tag=-1, group_dst=peer)
        for peer in peers:
            Receipt(group, paddle.empty([0]), peer, -1).wait(timeout)


def broadcast(
    tensor: Tensor, src: int | None = None, group: Any = None, async_op: bool = False, group_src: int | None = None
) -> Work | None:
    if not (group := member_of(group)):
        return None
    data = broadcast_bytes(group, to_bytes(tensor), source := rank_in(group, src, group_src))
    if source != group.rank():
        unpack(data, [tensor])
    return finished(async_op, tensor)


def all_reduce(tensor: Tensor, op: ReduceOp = ReduceOp.SUM, group: Any = None, async_op: bool = False) -> Work | None:
    if not (group := member_of(group)):
        return None
    if tensor.is_dense():
        fill(tensor, reduced(group, tensor, op))
    else:
        reduce_sparse(group, tensor, op)
    return finished(async_op, tensor)


def reduce(
    tensor: Tensor,
    dst: int | None = None,
    op: ReduceOp = ReduceOp.SUM,
    group: Any = None,
    async_op: bool = False,
    group_dst: int | None = None,
) -> Work | None:
    if not (group := member_of(group)):
        return None
    target, result = rank_in(group, dst, group_dst), reduced(group, tensor, op)
    if target == group.rank():
        fill(tensor, result)
    return finished(async_op, tensor)


def all_gather(tensor_list: list[Tensor], tensor: Tensor, group: Any = None, async_op: bool = False) -> Work | None:
    if not (group := member_of(group)):
        return None
    _fill_each(_one_each(group, tensor_list, tensor), gather_bytes(group, to_bytes(tensor)))
    return finished(async_op, *tensor_list)


def all_gather_into_tensor(
    output_tensor: Tensor, input_tensor: Tensor, group: Any = None, async_op: bool = False
) -> Work | None:
    if not (group := member_of(group)):
        return None
    _check_whole(group, output_tensor, input_tensor)
    _fill_each([output_tensor], [paddle.concat(gather_bytes(group, to_bytes(input_tensor)))])
    return finished(async_op, output_tensor)


def gather(
    tensor: Tensor,
    gather_list: list[Tensor] | None = None,
    dst: int | None = None,
    group: Any = None,
    async_op: bool = False,
    group_dst: int | None = None,
) -> Work | None:
    if not (group := member_of(group)):
        return None
    is_target = rank_in(group, dst, group_dst, 0) == group.rank()
    if gather_list and not is_target:
        raise ValueError("only the rank that gathers may pass gather_list")
    targets = _one_each(group, gather_list, tensor) if is_target else []
    _fill_each(targets, gather_bytes(group, to_bytes(tensor)))
    return finished(async_op, *targets)


def scatter(
    tensor: Tensor,
    scatter_list: list[Tensor] | None = None,
    src: int | None = None,
    group: Any = None,
    async_op: bool = False,
    group_src: int | None = None,
) -> Work | None:
    if not (group := member_of(group)):
        return None
    source, length = rank_in(group, src, group_src, 0), byte_count(tensor)
    if source == group.rank():
        pieces = _one_each(group, scatter_list, tensor)
        if any(byte_count(piece) != length for piece in pieces):
            raise RuntimeError(f"invalid tensor size in scatter_list (expected {list(tensor.shape)})")
        data = pack(pieces)
    elif scatter_list:
        raise ValueError("only the rank that scatters may pass scatter_list")
    else:
        data = paddle.empty([length * group.size()], "uint8")
    unpack(broadcast_bytes(group, data, source)[length * group.rank() :], [tensor])
    return finished(async_op, tensor)


def reduce_scatter(
    output: Tensor, input_list: list[Tensor], op: ReduceOp = ReduceOp.SUM, group: Any = None, async_op: bool = False
) -> Work | None:
    if not (group := member_of(group)):
        return None
    fill(output, [reduced(group, piece, op) for piece in _one_each(group, input_list, output)][group.rank()])
    return finished(async_op, output)


def reduce_scatter_tensor(
    output: Tensor, input: Tensor, op: ReduceOp = ReduceOp.SUM, group: Any = None, async_op: bool = False
) -> Work | None:
    if not (group := member_of(group)):
        return None
    _check_whole(group, input, output)
    length = math.prod(output.shape)
    fill(output, reduced(group, input, op)[length * group.rank() : length * (group.rank() + 1)])
    return finished(async_op, output)


def all_to_all(
    output_tensor_list: list[Tensor], input_tensor_list: list[Tensor], group: Any = None, async_op: bool = False
) -> Work | None:
    if not (group := member_of(group)):
        return None
    pieces, own = _one_each(group, input_tensor_list, output_tensor_list[0]), group.rank()
    targets = _one_each(group, output_tensor_list, pieces[0])
    lengths = gather_numbers(group, [byte_count(piece) for piece in pieces])
    rows = gather_bytes(group, pack(pieces))
    _fill_each(targets, [row[sum(sizes[:own]) : sum(sizes[: own + 1])] for row, sizes in zip(rows, lengths)])
    return finished(async_op, *targets)


def all_to_all_single(
    output: Tensor,
    input: Tensor,
    output_split_sizes: Sequence[int] | None = None,
    input_split_sizes: Sequence[int] | None = None,
    group: Any = None,
    async_op: bool = False,
) -> Work | None:
    if not (group := member_of(group)):
        return None

    def pieces(tensor: Tensor, sizes: Sequence[int] | None) -> list[Tensor]:
        return list(ops.split(tensor, list(sizes or [tensor.shape[0] // group.size()] * group.size())))

    with paddle.no_grad():
        received = [paddle.empty_like(piece) for piece in pieces(output, output_split_sizes)]
        all_to_all(received, pieces(input, input_split_sizes), group)
        unpack(pack(received), [output])
    return finished(async_op, output)

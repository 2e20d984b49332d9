"""Collectives on Python objects, which travel pickled."""

from __future__ import annotations

import io
from typing import Any

import paddle

from .._core.dtypes import Tensor
from ..serialization import load, save
from ._groups import ProcessGroup, member_of, rank_in
from ._messages import recv, send
from ._transport import as_tensor, broadcast_bytes, gather_bytes, gather_numbers


def _dump(value: Any) -> Tensor:
    save(value, buffer := io.BytesIO())  # Paddle's own pickling loses dtypes and `requires_grad`
    return as_tensor(buffer.getvalue())


def _load(data: Tensor) -> Any:
    return load(io.BytesIO(data.numpy().tobytes()), weights_only=False)


def _from_source(group: ProcessGroup, value: Any, source: int) -> Any:
    data = _dump(value if source == group.rank() else None)
    (length,) = gather_numbers(group, [data.shape[0]])[source]
    return _load(broadcast_bytes(group, data if source == group.rank() else paddle.empty([length], "uint8"), source))


def _assign(targets: list[Any], values: list[Any]) -> None:
    for position, value in enumerate(values):
        targets[position] = value


def all_gather_object(object_list: list[Any], obj: Any, group: Any = None) -> None:
    if group := member_of(group):
        _assign(object_list, [_load(row) for row in gather_bytes(group, _dump(obj))])


def gather_object(
    obj: Any,
    object_gather_list: list[Any] | None = None,
    dst: int | None = None,
    group: Any = None,
    group_dst: int | None = None,
) -> None:
    if group := member_of(group):
        if (rank_in(group, dst, group_dst, 0) == group.rank()) != bool(object_gather_list):
            raise ValueError("Argument ``gather_list`` must be specified on the destination rank, and on no other.")
        rows = gather_bytes(group, _dump(obj))
        if object_gather_list:
            _assign(object_gather_list, [_load(row) for row in rows])


def broadcast_object_list(
    object_list: list[Any], src: int | None = None, group: Any = None, device: Any = None, group_src: int | None = None
) -> None:
    if group := member_of(group):
        values = _from_source(group, list(object_list), source := rank_in(group, src, group_src, 0))
        if source != group.rank():
            _assign(object_list, values)


def scatter_object_list(
    scatter_object_output_list: list[Any],
    scatter_object_input_list: list[Any] | None = None,
    src: int | None = None,
    group: Any = None,
    group_src: int | None = None,
) -> None:
    if group := member_of(group):
        if not scatter_object_output_list:
            raise ValueError("scatter_object_output_list is empty, so it has no place for the object")
        values = _from_source(group, scatter_object_input_list, rank_in(group, src, group_src, 0))
        if values is None or len(values) != group.size():
            raise ValueError("source rank must provide one object for each rank in scatter_object_input_list")
        scatter_object_output_list[0] = values[group.rank()]


def send_object_list(
    object_list: list[Any],
    dst: int | None = None,
    group: Any = None,
    device: Any = None,
    group_dst: int | None = None,
    use_batch: bool = False,
) -> None:
    data = _dump(list(object_list))
    for message in (paddle.to_tensor(data.shape[0]), data):
        send(message, dst, group, group_dst=group_dst)


def recv_object_list(
    object_list: list[Any],
    src: int | None = None,
    group: Any = None,
    device: Any = None,
    group_src: int | None = None,
    use_batch: bool = False,
) -> int:
    if (sender := recv(length := paddle.to_tensor(0), src, group, group_src=group_src)) >= 0:
        recv(data := paddle.empty([length.item()], "uint8"), sender, group)
        _assign(object_list, _load(data))
    return sender

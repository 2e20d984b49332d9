"""Tensors sent from one process to another.

Paddle's `send` waits for the receiver and has no tags. Here a message goes to the receiver's mailbox, a store of its
own, where it lies until it is asked for.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from .._core.dtypes import Tensor
from ._errors import DistBackendError
from ._groups import ProcessGroup, member_of, rank_in, world
from ._store import TCPStore
from ._transport import as_tensor, fill, from_bytes, to_bytes
from ._work import Work


class Receipt(Work):
    """A message that is expected. One from a named sender takes its place in that sender's order at once."""

    def __init__(self, group: ProcessGroup, tensor: Tensor, source: int | None, tag: int) -> None:
        super().__init__([tensor])
        self._group, self._tag, self._world, self._done = group, tag, world(), False
        self._source, self._key = source, None if source is None else self._claim(source)

    def _claim(self, source: int) -> bytes:
        return self._world.numbered(self._group.group_name, source, self._group.rank(), self._tag).encode()

    def _has_arrived(self) -> bool:
        values = self._world.mailbox.values
        for source in range(self._group.size()) if self._key is None else ():
            if self._world.upcoming(self._group.group_name, source, self._group.rank(), self._tag).encode() in values:
                self._source, self._key = source, self._claim(source)
                break
        return self._key in values

    def _collect(self, seconds: float) -> bool:
        mailbox = self._world.mailbox
        with mailbox.changed:
            if not self._done and mailbox.changed.wait_for(self._has_arrived, seconds) and self._key:
                fill(self._results[0], from_bytes(as_tensor(mailbox.values.pop(self._key)), self._results[0]))
                self._done = True
        return self._done

    def wait(self, timeout: timedelta | None = None) -> bool:
        if not self._collect((timeout := timeout or self._group.timeout).total_seconds()):
            sender = "any rank" if self._source is None else f"rank {self._group.ranks[self._source]}"
            raise DistBackendError(f"Timed out after {timeout} waiting for {sender}")
        return True

    def is_completed(self) -> bool:
        return self._collect(0)

    def _source_rank(self) -> int:
        return self._source if self.wait() and self._source is not None else -1


def isend(
    tensor: Tensor, dst: int | None = None, group: Any = None, tag: int = 0, group_dst: int | None = None
) -> Work | None:
    if not (group := member_of(group)):
        return None
    joined, target = world(), rank_in(group, dst, group_dst)
    if (peer := group.ranks[target]) not in joined.peers:
        host, port = joined.addresses[peer].split()
        joined.peers[peer] = TCPStore(host, int(port), timeout=group.timeout)
    key = joined.numbered(group.group_name, group.rank(), target, tag)
    joined.peers[peer]._post(key, to_bytes(tensor).numpy().tobytes())
    return Work([tensor])


def irecv(
    tensor: Tensor, src: int | None = None, group: Any = None, tag: int = 0, group_src: int | None = None
) -> Receipt | None:
    if not (group := member_of(group)):
        return None
    return Receipt(group, tensor, None if src is None and group_src is None else rank_in(group, src, group_src), tag)


def send(tensor: Tensor, dst: int | None = None, group: Any = None, tag: int = 0, group_dst: int | None = None) -> None:
    if (found := member_of(group)) and rank_in(found, dst, group_dst) == found.rank():
        raise ValueError("a process cannot send to its own rank")
    isend(tensor, dst, group, tag, group_dst)


def recv(tensor: Tensor, src: int | None = None, group: Any = None, tag: int = 0, group_src: int | None = None) -> int:
    receipt = irecv(tensor, src, group, tag, group_src)
    return receipt._group.ranks[receipt._source_rank()] if receipt else -1


@dataclass
class P2POp:
    op: Callable[..., Work | None]
    tensor: Tensor
    peer: int | None = None
    group: Any = None
    tag: int = 0
    group_peer: int | None = None


def batch_isend_irecv(p2p_op_list: list[P2POp]) -> list[Work]:
    works = [each.op(each.tensor, each.peer, each.group, each.tag, each.group_peer) for each in p2p_op_list]
    return [work for work in works if work]

"""Process groups: creating them, destroying them, and looking up ranks."""

from __future__ import annotations

import os
import secrets
import socket
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

from paddle.base import core
from paddle.distributed.collective import _new_process_group_impl

from .._core.errors import refuse
from .._core.places import ACCELERATOR, ONLY_CPU
from ..cuda._devices import set_device
from ._rendezvous import rendezvous
from ._store import Server, TCPStore, is_loopback

default_pg_timeout = timedelta(minutes=30)
# "nccl" stands for the library that joins this Paddle's cards.
_LIBRARIES = {"gpu": ("nccl", "ProcessGroupNCCL"), "xpu": ("bkcl", "ProcessGroupBKCL")}
_CARD_LIBRARY, _CARD_GROUP = _LIBRARIES.get(ACCELERATOR, ("xccl", "ProcessGroupCustom"))


class Backend(str):
    GLOO, NCCL, MPI, UCC, UNDEFINED = "gloo", "nccl", "mpi", "ucc", "undefined"

    def __new__(cls, name: str) -> Any:
        return name.lower()


@dataclass(eq=False)
class ProcessGroup:
    ranks: list[int]
    own_rank: int
    backend: str
    group_name: str
    timeout: timedelta
    # Paddle's group; None where this process is the only member.
    native: Any

    def rank(self) -> int:
        return self.own_rank

    def size(self) -> int:
        return len(self.ranks)

    def name(self) -> str:
        return self.backend

    def __deepcopy__(self, memo: Any) -> ProcessGroup:
        return self


@dataclass
class World:
    store: TCPStore
    owns_store: bool
    name: str
    rank: int
    # Where this process receives what others `send`, and its connections to theirs.
    mailbox: Server
    addresses: list[str] = field(default_factory=list)
    peers: dict[int, TCPStore] = field(default_factory=dict)
    counts: Counter[Any] = field(default_factory=Counter)

    def upcoming(self, *what: Any) -> str:
        return "/".join(map(str, (self.name, *what, self.counts[what])))

    def numbered(self, *what: Any) -> str:
        """A new key for the store. The nth call gives the same key in every process."""
        key = self.upcoming(*what)
        self.counts[what] += 1
        return key


class GroupMember:
    WORLD: Any = None
    NON_GROUP_MEMBER = -100


group = GroupMember
_world: World | None = None


def world() -> World:
    if _world is None:
        raise ValueError("Default process group has not been initialized. Call init_process_group first.")
    return _world


def _get_default_group() -> ProcessGroup:
    world()
    default: ProcessGroup = GroupMember.WORLD
    return default


def member_of(group: Any) -> ProcessGroup | None:
    """The group that an argument means, or None in a process that is not in it."""
    default = _get_default_group()
    return default if group is None else None if group == GroupMember.NON_GROUP_MEMBER else group


def is_available() -> bool:
    return True


def is_gloo_available() -> bool:
    return hasattr(core, "ProcessGroupGloo")


def is_nccl_available() -> bool:
    return not ONLY_CPU and hasattr(core, _CARD_GROUP)


def is_mpi_available() -> bool:
    return False


def is_backend_available(backend: str) -> bool:
    return {"gloo": is_gloo_available(), "nccl": is_nccl_available()}.get(backend.lower(), False)


def is_initialized() -> bool:
    return _world is not None


def is_torchelastic_launched() -> bool:
    return "PADDLEPORT_LAUNCHED" in os.environ


def _choose_backend(backend: str | None) -> str:
    """One backend serves every tensor, which is moved to that backend's device and back."""
    if backend is None or ":" in backend or backend == Backend.UNDEFINED:
        return "nccl" if is_nccl_available() and "nccl" in (backend or "nccl") else "gloo"
    if not is_backend_available(backend):
        raise RuntimeError(f"Distributed package doesn't have {backend.upper()} built in")
    return backend.lower()


def _connect(joined: World, ranks: list[int], backend: str, timeout: timedelta) -> ProcessGroup:
    name, rank, store, native = joined.numbered("group", *ranks), ranks.index(joined.rank), joined.store, None
    if len(ranks) > 1:
        # Paddle remembers a group by its number until the process ends, so no member may have used this one.
        if rank == 0:
            store.set(name, str(secrets.randbits(31)))
        number = int(store.get(name))
        if is_loopback(store.host) and (loopback := {"lo", "lo0"} & {each for _, each in socket.if_nameindex()}):
            os.environ.setdefault("GLOO_SOCKET_IFNAME", loopback.pop())
        os.environ.setdefault("PADDLE_TRAINER_ID", str(joined.rank))  # its groups read this
        client = core.TCPStore(store.host, store.port, False, 0, int(timeout.total_seconds()))
        if (library := _CARD_LIBRARY if backend == "nccl" else backend) == "xccl":
            os.environ.setdefault("PADDLE_XCCL_BACKEND", ACCELERATOR)
        native = _new_process_group_impl(library, client, rank, len(ranks), name, None, number)
    return ProcessGroup(ranks, rank, backend, name, timeout, native)


def _keep_store_for_others(default: ProcessGroup) -> None:
    """The first process holds the store, and waits until the others have joined through it."""
    if default.native and default.backend == "gloo":
        default.native.barrier().wait()
    elif default.native:  # a barrier on the cards needs this process's card, which the program may choose later
        key, store = world().numbered("joined"), world().store
        store.set(f"{key}/{default.own_rank}", "")
        store.wait([f"{key}/{rank}" for rank in default.ranks] if default.own_rank == 0 else [])


def init_process_group(
    backend: str | None = None,
    init_method: str | None = None,
    timeout: timedelta | None = None,
    world_size: int = -1,
    rank: int = -1,
    store: TCPStore | None = None,
    group_name: str = "",
    pg_options: Any = None,
    device_id: Any = None,
) -> None:
    global _world
    if _world is not None:
        raise ValueError("init_process_group was called twice; the default group already exists")
    if pg_options is not None:
        refuse("torch.distributed.init_process_group", "Paddle's groups do not take torch's pg_options")
    backend, timeout, owns_store = _choose_backend(backend), timeout or default_pg_timeout, store is None
    if store is None:
        store, rank, world_size = rendezvous(init_method or "env://", rank, world_size, timeout)
    elif init_method is not None or not 0 <= rank < world_size:
        raise AssertionError("a store needs rank and world_size, and no init_method")
    if backend == "nccl" and device_id is not None:
        set_device(device_id)
    host = store._socket.getsockname()[0] if is_loopback(store.host) or rank else store.host
    name = f"world{store.add(f'paddleport/worlds/{rank}', 1)}"
    joined = World(store, owns_store, name, rank, Server(store.host, 0))
    store.set(f"{name}/mailbox/{rank}", f"{host} {joined.mailbox.port}")
    for peer in range(world_size):  # now, because the store ends with the first process
        joined.addresses.append(store.get(f"{name}/mailbox/{peer}").decode())
    GroupMember.WORLD, _world = _connect(joined, list(range(world_size)), backend, timeout), joined
    _keep_store_for_others(GroupMember.WORLD)


def new_group(
    ranks: Sequence[int] | None = None,
    timeout: timedelta | None = None,
    backend: str | None = None,
    pg_options: Any = None,
    use_local_synchronization: bool = False,
    group_desc: str | None = None,
    device_id: Any = None,
    sort_ranks: bool = True,
) -> Any:
    default = _get_default_group()
    if pg_options is not None:
        refuse("torch.distributed.new_group", "Paddle's groups do not take torch's pg_options")
    members = default.ranks if ranks is None else sorted(map(int, ranks))
    if not sort_ranks and ranks is not None and members != list(ranks):
        refuse("torch.distributed.new_group", "a group's ranks are in ascending order; leave sort_ranks out")
    if len(set(members) & set(default.ranks)) < len(members):
        raise ValueError("The new group's ranks should be distinct and within the world_size set by init_process_group")
    found: Any = None if use_local_synchronization else GroupMember.NON_GROUP_MEMBER
    if default.own_rank in members:
        found = _connect(world(), members, _choose_backend(backend or default.backend), timeout or default.timeout)
    if not use_local_synchronization:
        _keep_store_for_others(default)
    return found


def new_subgroups(
    group_size: int | None = None,
    group: Any = None,
    timeout: timedelta | None = None,
    backend: str | None = None,
    pg_options: Any = None,
    group_desc: str | None = None,
) -> tuple[Any, list[Any]]:
    ranks = get_process_group_ranks(group)
    if not group_size or group_size < 0 or len(ranks) % group_size:
        raise ValueError("group_size does not divide the world size")
    groups = [
        new_group(ranks[at : at + group_size], timeout, backend, pg_options, group_desc=group_desc)
        for at in range(0, len(ranks), group_size)
    ]
    return next(filter(member_of, groups), None), groups


def destroy_process_group(group: Any = None) -> None:
    global _world
    if _world is None:
        raise AssertionError("Process group cannot be None")
    if group is None or group is GroupMember.WORLD:
        _world.mailbox.close()
        for store in (*_world.peers.values(), *[_world.store] * _world.owns_store):
            store._close()
        GroupMember.WORLD = _world = None


def get_rank(group: Any = None) -> int:
    return found.own_rank if (found := member_of(group)) else -1


def get_world_size(group: Any = None) -> int:
    return found.size() if (found := member_of(group)) else -1


def get_node_local_rank(fallback_rank: int | None = None) -> int:
    if (rank := os.environ.get("LOCAL_RANK", fallback_rank)) is None:
        raise RuntimeError("LOCAL_RANK is not in the environment.")
    return int(rank)


def _joined(group: Any) -> ProcessGroup:
    if (found := member_of(group)) is None:
        raise ValueError("Invalid process group specified")
    return found


def get_backend(group: Any = None) -> str:
    return _joined(group).backend


def get_process_group_ranks(group: Any) -> list[int]:
    return list(_joined(group).ranks)


def get_global_rank(group: Any, group_rank: int) -> int:
    if not 0 <= group_rank < _joined(group).size():
        raise ValueError(f"Group rank {group_rank} is not part of the group")
    return _joined(group).ranks[group_rank]


def get_group_rank(group: Any, global_rank: int) -> int:
    if global_rank not in _joined(group).ranks:
        raise ValueError(f"Global rank {global_rank} is not part of the group")
    return _joined(group).ranks.index(global_rank)


def rank_in(group: ProcessGroup, global_rank: int | None, group_rank: int | None, default: int | None = None) -> int:
    """The member that a pair of arguments such as `src` and `group_src` names."""
    if group_rank is not None:
        if global_rank is not None:
            raise ValueError("Can't specify both group_rank and global_rank")
        global_rank = get_global_rank(group, group_rank)
    if (global_rank := default if global_rank is None else global_rank) is None:
        raise ValueError("Must specify global_rank or group_rank")
    return get_group_rank(group, global_rank)

"""`torch.multiprocessing`: Python's own, where a tensor passed to another process shares its memory."""

import multiprocessing
from multiprocessing import *  # noqa: F403
from multiprocessing import pool, queues, reduction

from .._core.dtypes import Tensor
from .._tensor.sending import reduce_for_sending
from . import _sharing  # noqa: F401 (it registers how parameters are sent)
from .spawn import (
    ProcessContext,
    ProcessExitedException,
    ProcessRaisedException,
    SpawnContext,
    spawn,
    start_processes,
)

reduction.ForkingPickler.register(Tensor, reduce_for_sending)

__all__ = [
    "ProcessContext",
    "ProcessExitedException",
    "ProcessRaisedException",
    "SpawnContext",
    "get_all_sharing_strategies",
    "get_sharing_strategy",
    "pool",
    "queues",
    "set_sharing_strategy",
    "spawn",
    "start_processes",
]
__all__ += multiprocessing.__all__

_strategy = "file_descriptor"


def get_all_sharing_strategies() -> set[str]:
    return {"file_descriptor", "file_system"}


def get_sharing_strategy() -> str:
    return _strategy


def set_sharing_strategy(new_strategy: str) -> None:
    """Memory is shared by file descriptor under either name."""
    global _strategy
    if new_strategy not in get_all_sharing_strategies():
        raise AssertionError(f"invalid sharing strategy {new_strategy!r}")
    _strategy = new_strategy

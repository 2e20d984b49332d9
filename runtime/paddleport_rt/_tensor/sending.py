"""Passing a tensor to another process. Paddle sends its memory without its offset and strides, so views scramble."""

from __future__ import annotations

import multiprocessing.heap  # noqa: F401 (it registers how shared memory is sent, which cannot wait for the first send)
from multiprocessing.reduction import ForkingPickler
from typing import Any

from .._core.aliases import native_is_contiguous
from .._core.dtypes import Tensor
from .._core.errors import refuse

# None where Paddle shares no memory between processes, and Python's own pickling copies the right values.
_paddles_reducer = getattr(ForkingPickler, "_extra_reducers").get(Tensor)  # noqa: B009 (it has no stub)


def reduce_for_sending(tensor: Tensor) -> Any:
    if tensor.place.is_cpu_place():
        from ..multiprocessing._sharing import reduce_tensor

        return reduce_tensor(tensor)
    if _paddles_reducer is None or tensor.offset or not native_is_contiguous(tensor):
        refuse("torch.multiprocessing", "this tensor on a GPU cannot be passed to another process; move it to the CPU")
    return _paddles_reducer(tensor)


def install_sending() -> None:
    if _paddles_reducer is not None:
        ForkingPickler.register(Tensor, reduce_for_sending)

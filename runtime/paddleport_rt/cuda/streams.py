"""Streams and events. All work runs in order on Paddle's one stream, which meets any order that a program asks for."""

from __future__ import annotations

import contextlib
import time
from typing import Any

from ._devices import index_of, init, synchronize

__all__ = ["Event", "Stream"]


class Event:
    def __init__(
        self, enable_timing: bool = False, blocking: bool = False, interprocess: bool = False, external: bool = False
    ) -> None:
        """With one stream and no captured graphs, only `enable_timing` changes anything."""
        init()
        self.enable_timing = enable_timing

    def record(self, stream: Stream | None = None) -> None:
        if self.enable_timing:
            synchronize()
            self.recorded_at = time.perf_counter()

    def elapsed_time(self, end_event: Event) -> float:
        return (end_event.recorded_at - self.recorded_at) * 1000

    def synchronize(self) -> None:
        synchronize()

    def query(self) -> bool:
        synchronize()
        return True

    def wait(self, stream: Stream | None = None) -> None: ...


class Stream:
    def __init__(self, device: Any = None, priority: int = 0) -> None:
        self.device_index = index_of(device)

    def synchronize(self) -> None:
        synchronize(self.device_index)

    def query(self) -> bool:
        self.synchronize()
        return True

    def record_event(self, event: Event | None = None) -> Event:
        event = event or Event()
        event.record(self)
        return event

    def wait_event(self, event: Event) -> None: ...

    def wait_stream(self, stream: Stream) -> None: ...


def current_stream(device: Any = None) -> Stream:
    return Stream(device)


default_stream = current_stream


def stream(stream: Stream | None) -> contextlib.nullcontext[None]:
    return contextlib.nullcontext()

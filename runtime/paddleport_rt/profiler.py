"""`torch.profiler`. It times the blocks that `record_function` labels; `paddle.profiler` times single kernels."""

from __future__ import annotations

import enum
import gzip
import json
import os
import time
from collections.abc import Callable
from contextlib import ContextDecorator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ._unrecorded_events import labels, refuse_read, unrecorded

__all__ = [
    "ProfilerAction",
    "ProfilerActivity",
    "kineto_available",
    "profile",
    "record_function",
    "schedule",
    "tensorboard_trace_handler",
]


class ProfilerActivity(enum.Enum):
    CPU = 0
    XPU = 1
    CUDA = 2


class ProfilerAction(enum.Enum):
    NONE = 0
    WARMUP = 1
    RECORD = 2
    RECORD_AND_SAVE = 3


@dataclass
class Event:
    key: str
    start: float
    cpu_time_total: float  # microseconds
    count: int = 1

    @property
    def name(self) -> str:
        return self.key

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        refuse_read(f"a block's {name}")


class EventList(list[Any]):
    def table(self, sort_by: str | None = None, row_limit: int = 100, **layout: Any) -> str:
        events = [event for event in self if isinstance(event, Event)]
        events = sorted(events, key=lambda event: -event.cpu_time_total) if sort_by else events
        rows = [f"{event.key:40} {event.cpu_time_total / 1000:12.3f}ms {event.count:8}" for event in events]
        return "\n".join(
            [f"{'Name':40} {'CPU total':>14} {'Calls':>8}", *(rows if row_limit < 0 else rows[:row_limit])]
        )


_running: list[profile] = []


class record_function(ContextDecorator):
    def __init__(self, name: str, args: str | None = None) -> None:
        self.name = name
        labels.add(name)

    def __enter__(self) -> record_function:
        self.start = time.perf_counter() * 1e6
        return self

    def __exit__(self, *exception: object) -> None:
        for profiler in _running:
            if profiler.current_action.value >= ProfilerAction.RECORD.value:
                profiler._events.append(Event(self.name, self.start, time.perf_counter() * 1e6 - self.start))


def schedule(
    *, wait: int, warmup: int, active: int, repeat: int = 0, skip_first: int = 0, skip_first_wait: int = 0
) -> Callable[[int], ProfilerAction]:
    def action(step: int) -> ProfilerAction:
        cycle, position = divmod(step - skip_first + (wait if skip_first_wait else 0), wait + warmup + active)
        if step < skip_first or 0 < repeat <= cycle:
            return ProfilerAction.NONE
        return ProfilerAction(sum(position >= start for start in (wait, wait + warmup, wait + warmup + active - 1)))

    return action


class profile:
    def __init__(
        self,
        enabled: bool = True,
        *,
        schedule: Any = None,
        on_trace_ready: Any = None,
        acc_events: bool = False,
        **detail: Any,
    ) -> None:
        self.schedule = schedule or (lambda step: ProfilerAction.RECORD if enabled else ProfilerAction.NONE)
        self.on_trace_ready = on_trace_ready or (lambda profiler: None)
        self.step_num, self._events, self.acc_events = 0, EventList(), acc_events

    @property
    def current_action(self) -> ProfilerAction:
        return self.schedule(self.step_num)

    def start(self) -> None:
        _running.append(self)

    def stop(self) -> None:
        _running.remove(self)
        if self.current_action.value >= ProfilerAction.RECORD.value:
            self.on_trace_ready(self)

    def __enter__(self) -> profile:
        self.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()

    def step(self) -> None:
        before, self.step_num = self.current_action, self.step_num + 1
        if before is ProfilerAction.RECORD_AND_SAVE:
            self.on_trace_ready(self)
        starts_cycle = before is not ProfilerAction.RECORD and self.current_action.value >= ProfilerAction.RECORD.value
        if starts_cycle and not self.acc_events:
            self._events = EventList()

    def events(self) -> EventList:
        return EventList(self._events + unrecorded())

    def key_averages(self, *args: Any, **grouping: Any) -> EventList:
        totals: dict[str, Event] = {}
        for event in self._events:
            total = totals.setdefault(event.key, Event(event.key, event.start, 0, 0))
            total.cpu_time_total, total.count = total.cpu_time_total + event.cpu_time_total, total.count + 1
        return EventList([*totals.values(), *unrecorded()])

    def export_chrome_trace(self, path: str | os.PathLike[str], *, use_python_export: bool = False) -> None:
        """`use_python_export` chooses between two writers of the same format, and there is one here."""
        spans = [{"name": e.key, "ph": "X", "pid": 0, "ts": e.start, "dur": e.cpu_time_total} for e in self._events]
        trace = json.dumps({"traceEvents": spans}).encode()
        Path(path).write_bytes(gzip.compress(trace) if Path(path).suffix == ".gz" else trace)


def tensorboard_trace_handler(
    dir_name: str, worker_name: str | None = None, use_gzip: bool = False, use_python_export: bool = False
) -> Callable[[profile], None]:
    def save(profiler: profile) -> None:
        os.makedirs(dir_name, exist_ok=True)
        name = f"{worker_name or os.getpid()}.{time.time_ns()}.pt.trace.json{'.gz' if use_gzip else ''}"
        profiler.export_chrome_trace(Path(dir_name, name), use_python_export=use_python_export)

    return save


def kineto_available() -> bool:
    return False

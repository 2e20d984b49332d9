"""Starting several processes. If one fails, all are stopped."""

from __future__ import annotations

import contextlib
import multiprocessing
import multiprocessing.connection
import signal
import sys
import traceback
from collections.abc import Callable
from typing import Any

__all__ = [
    "ProcessContext",
    "ProcessException",
    "ProcessExitedException",
    "ProcessRaisedException",
    "SpawnContext",
    "spawn",
    "start_processes",
]

_SECONDS_TO_END = 30


class ProcessException(Exception):
    def __init__(self, msg: str, error_index: int, error_pid: int) -> None:
        super().__init__(msg, error_index, error_pid)
        self.msg, self.error_index, self.error_pid = msg, error_index, error_pid

    def __str__(self) -> str:
        return self.msg


class ProcessRaisedException(ProcessException):
    pass


class ProcessExitedException(ProcessException):
    def __init__(
        self, msg: str, error_index: int, error_pid: int, exit_code: int, signal_name: str | None = None
    ) -> None:
        super().__init__(msg, error_index, error_pid)
        self.exit_code, self.signal_name = exit_code, signal_name
        self.args += (exit_code, signal_name)


def _run(fn: Callable[..., Any], index: int, args: tuple[Any, ...], report: Any) -> None:
    with contextlib.suppress(KeyboardInterrupt):
        try:
            fn(index, *args)
        except Exception:
            report.send(traceback.format_exc()[-8000:])  # no more than a pipe holds unread
            sys.exit(1)


class ProcessContext:
    def __init__(self, processes: list[Any], reports: list[Any]) -> None:
        self.processes, self._reports = processes, reports
        self.sentinels = {process.sentinel: index for index, process in enumerate(processes)}

    def pids(self) -> list[int]:
        return [process.pid for process in self.processes]

    def join(self, timeout: float | None = None, grace_period: float | None = None) -> bool:
        """Wait for one process or more; True when all have ended. If one fails, end the others and raise."""
        for sentinel in multiprocessing.connection.wait(self.sentinels, timeout) if self.sentinels else ():
            self.processes[index := self.sentinels.pop(sentinel)].join()
            if self.processes[index].exitcode:
                self._end_all(grace_period or 0)
                raise self._failure(index)
        return not self.sentinels

    def _end_all(self, grace_period: float) -> None:
        for seconds, end in ((grace_period, "terminate"), (_SECONDS_TO_END, "kill")):
            for process in self.processes:
                process.join(seconds)
                getattr(process, end)()

    def _failure(self, index: int) -> ProcessException:
        pid, code = self.processes[index].pid, self.processes[index].exitcode
        with contextlib.suppress(EOFError):
            if (report := self._reports[index]).poll():
                text = f"\n\n-- Process {index} terminated with the following error:\n{report.recv()}"
                return ProcessRaisedException(text, index, pid)
        name = signal.Signals(-code).name if code < 0 else None
        cause = f"signal {name}" if name else f"exit code {code}"
        return ProcessExitedException(f"process {index} terminated with {cause}", index, pid, code, name)


SpawnContext = ProcessContext


def start_processes(
    fn: Callable[..., Any],
    args: tuple[Any, ...] = (),
    nprocs: int = 1,
    join: bool = True,
    daemon: bool = False,
    start_method: str = "spawn",
) -> ProcessContext | None:
    starter: Any = multiprocessing.get_context(start_method)
    processes, reports = [], []
    for index in range(nprocs):
        reader, writer = starter.Pipe(duplex=False)
        with writer:
            (process := starter.Process(target=_run, args=(fn, index, args, writer), daemon=daemon)).start()
        processes.append(process)
        reports.append(reader)
    context = ProcessContext(processes, reports)
    while join and not context.join():
        pass
    return None if join else context


spawn = start_processes

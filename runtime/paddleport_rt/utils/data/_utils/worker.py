"""A DataLoader's worker process, and the main process's handle on it.

Each worker answers its tasks in order over a socket of its own. Batches therefore need no sorting, and a worker that
dies is seen at once, as the end of that socket.
"""

from __future__ import annotations

import contextlib
import io
import os
import pickle
import queue
import random
import socket
import threading
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import paddle

from ...._core import aliases
from ...._core.dtypes import Tensor
from ...._cpu.settings import set_threads
from ....random import default_generator
from .fetch import Fetcher

__all__ = ["WorkerInfo", "get_worker_info"]

_PARENT_CHECK_SECONDS = _EXIT_SECONDS = 5


@dataclass(frozen=True)
class WorkerInfo:
    id: int
    num_workers: int
    seed: int
    dataset: Any


_worker_info: WorkerInfo | None = None


def get_worker_info() -> WorkerInfo | None:
    return _worker_info


@dataclass
class Failure:
    kind: type[BaseException]
    message: str

    def error(self) -> BaseException:
        try:
            return self.kind(self.message)
        except Exception:  # its constructor wants other arguments
            return RuntimeError(self.message)


def _failure(error: Exception, worker_id: int) -> Failure:
    kind = next(kind for kind in type(error).__mro__ if "<locals>" not in kind.__qualname__)
    where = f"in DataLoader worker process {worker_id}"
    return Failure(kind, f"Caught {type(error).__name__} {where}.\nOriginal {traceback.format_exc()}")


def _tensor_from(array: Any) -> Tensor:
    return paddle.Tensor(array, paddle.CPUPlace(), False, True)


class _BatchPickler(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        if not isinstance(value, paddle.Tensor) or not value.is_dense():
            return NotImplemented
        if not value.stop_gradient and not value.is_leaf:
            raise RuntimeError("a non-leaf tensor that requires grad cannot leave its worker; detach() it first")
        if not value.stop_gradient or vars(value).keys() - aliases.BOOKKEEPING or type(value) is not Tensor:
            return NotImplemented
        return _tensor_from, (value.numpy(),)


def _pickled(batch: Any) -> memoryview:
    _BatchPickler(buffer := io.BytesIO(), protocol=5).dump(batch)
    return buffer.getbuffer()


def _send_all(answers: queue.SimpleQueue[memoryview], channel: socket.socket) -> None:
    with contextlib.suppress(OSError):  # the loader has gone
        while True:
            channel.sendall(answers.get())


def _enter_worker(info: WorkerInfo) -> None:
    global _worker_info
    _worker_info = info
    paddle.set_device("cpu")
    set_threads(1)
    random.seed(info.seed)
    default_generator.manual_seed(info.seed)
    base = info.seed - info.id
    np.random.seed(np.random.SeedSequence([info.id, base % 2**32, base >> 32, 0]).generate_state(4))


def _work(
    info: WorkerInfo, fetcher: Fetcher, initialize: Callable[[int], None] | None, tasks: Any, channel: socket.socket
) -> None:
    parent, started = os.getppid(), False
    answers: queue.SimpleQueue[memoryview] = queue.SimpleQueue()
    threading.Thread(target=_send_all, args=(answers, channel), daemon=True).start()
    _enter_worker(info)
    with contextlib.suppress(KeyboardInterrupt):
        while os.getppid() == parent:
            try:
                command, index = tasks.get(timeout=_PARENT_CHECK_SECONDS)
            except queue.Empty:
                continue
            if command == "stop":
                return
            if command == "restart":
                started = False
                continue
            try:
                if initialize is not None:
                    initialize(info.id)
                    initialize = None
                if not started:
                    fetcher.restart()
                    started = True
                answers.put(_pickled(fetcher.fetch(pickle.loads(index))))
            except Exception as error:
                answers.put(_pickled(_failure(error, info.id)))


class Worker:
    def __init__(self, context: Any, info: WorkerInfo, fetcher: Fetcher, initialize: Any, timeout: float) -> None:
        self.timeout, self.tasks = timeout, context.Queue()
        self.tasks.cancel_join_thread()
        own_end, worker_end = socket.socketpair()
        with own_end, worker_end:
            arguments = info, fetcher, initialize, self.tasks, worker_end
            self.process = context.Process(target=_work, args=arguments, daemon=True)
            self.process.start()
            own_end.settimeout(timeout or None)
            self.answers = own_end.makefile("rb")

    def ask(self, index: Any) -> None:
        self.tasks.put(("fetch", pickle.dumps(index)))  # pickled here, because the queue's thread would hide an error

    def restart(self) -> None:
        self.tasks.put(("restart", None))

    def answer(self) -> Any:
        try:
            return pickle.load(self.answers)
        except TimeoutError:
            raise RuntimeError(f"DataLoader timed out after {self.timeout} seconds") from None
        except (EOFError, pickle.UnpicklingError, ConnectionError):
            self.process.join(_EXIT_SECONDS)
            raise RuntimeError(
                f"DataLoader worker (pid {self.process.pid}) exited unexpectedly with code {self.process.exitcode}. "
                "Rerunning with num_workers=0 may give a better error."
            ) from None

    def stop(self, busy: bool) -> None:
        """An idle worker exits by itself and flushes its output.

        A busy one is only prefetching, so it can be killed.
        """
        self.tasks.put(("stop", None))
        self.process.join(0 if busy else _EXIT_SECONDS)
        self.process.kill()
        self.process.join()
        self.tasks.close()
        self.answers.close()

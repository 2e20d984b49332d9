"""Making what a program reads from its surroundings the same on both sides: clocks, entropy and the order of files."""

from __future__ import annotations

import contextlib
import functools
import os
import random
import sys
import time
import timeit
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from datetime import date
from typing import Any

import numpy as np

from .loading import ProjectFiles

_CLOCKS = """time time_ns perf_counter perf_counter_ns monotonic monotonic_ns process_time process_time_ns thread_time
strftime localtime gmtime ctime asctime"""
_SEEDING_PACKAGES = ("random", "secrets", "numpy", __name__.partition(".")[0])
# Enough for a seed. More may be a secret, which has no place in a recording.
_SEED_BYTES = 8


def storable(reading: Any) -> Any:
    """A reading as JSON holds it, or None if it is not one to replay."""
    if isinstance(reading, date):
        return reading.isoformat()
    if isinstance(reading, bytes):
        return reading.hex() if len(reading) <= _SEED_BYTES else None
    return reading if type(reading) in (int, float, str, time.struct_time) else None


def restored(stored: Any, like: Any) -> Any:
    if isinstance(like, date):
        moment = type(like).fromisoformat(stored)
        return moment.astimezone(zone) if (zone := getattr(like, "tzinfo", None)) else moment  # type: ignore[attr-defined]
    return bytes.fromhex(stored) if isinstance(like, bytes) else type(like)(stored)


def replay_clocks(files: ProjectFiles, reading: Callable[[tuple[Any, ...], Any], Any]) -> None:
    """For the project's own calls. Libraries need the real time for their timeouts and progress bars."""

    def read(usual: Callable[..., Any], *args: Any) -> Any:
        code, now = sys._getframe(1).f_code, usual(*args)
        file = files.loaded.get(code.co_filename)
        return reading((file, code.co_name, usual.__name__), now) if file else now

    for owner, name in (*((time, name) for name in _CLOCKS.split()), (timeit, "default_timer")):
        if usual := getattr(owner, name, None):
            # A partial, like the builtin and unlike a function, stays unbound when a class holds it.
            setattr(owner, name, functools.update_wrapper(_Unbound(read, usual), usual))


class _Unbound(functools.partial[Any]):
    def __get__(self, *_: Any) -> _Unbound:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return getattr, (_Time(), self.__name__)  # type: ignore[attr-defined]


class _Time:
    def __reduce__(self) -> tuple[Any, ...]:
        return __import__, ("time",)


class Seeds:
    """Python's and NumPy's generators start alike on both sides, even those that a program leaves unseeded."""

    def __init__(self, files: ProjectFiles, counts_by_package: bool) -> None:
        """The two sides import different libraries, so each library's generators are numbered apart."""
        self._files, self._counts_by_package = files, counts_by_package
        self.restart()
        seed_numpy, seed_python = np.random.seed, random.Random.seed

        def seed(generator: random.Random, a: Any = None, version: int = 2) -> None:
            is_ours = a is None and counts_by_package and self._package() != "tempfile"
            seed_python(generator, self._next() if is_ours else a, version)

        random.Random.seed = seed  # type: ignore[method-assign,assignment]
        random.seed = random._inst.seed
        np.random.seed = lambda seed=None: seed_numpy(self._next() if seed is None else seed)
        np.random.bit_generator.randbits = lambda bits: self._next()  # type: ignore[attr-defined]

    def restart(self) -> None:
        self.continue_in("")
        random.seed(0)
        np.random.seed(0)

    def continue_in(self, worker: str) -> None:
        self._counts: Counter[str] = Counter()
        self._worker = worker

    def _package(self) -> str:
        frame = sys._getframe(1)
        while (package := frame.f_globals.get("__name__", "").partition(".")[0]) in _SEEDING_PACKAGES and frame.f_back:
            frame = frame.f_back
        return "" if frame.f_code.co_filename in self._files.loaded else str(package)

    def _next(self) -> int:
        stream = self._worker + self._package() * self._counts_by_package
        self._counts[stream] += 1
        return (zlib.crc32(stream.encode()) + self._counts[stream]) % 2**32


class _SortedEntries(contextlib.AbstractContextManager["_SortedEntries"], Iterator[Any]):
    def __init__(self, entries: Any) -> None:
        with entries:
            self._entries = iter(sorted(entries, key=lambda entry: entry.name))

    def __next__(self) -> Any:
        return next(self._entries)

    def close(self, *_: Any) -> None:
        self._entries = iter(())

    __exit__ = close


def sort_folders() -> None:
    """A file system lists two copies of a folder in different orders, and a dataset would follow them."""
    listdir, scandir = os.listdir, os.scandir
    os.listdir = _Unbound(lambda path=None: sorted(listdir(path)))
    os.scandir = _Unbound(lambda path=None: _SortedEntries(scandir(path)))
    os.supports_fd |= {os.listdir, os.scandir} if scandir in os.supports_fd else set()

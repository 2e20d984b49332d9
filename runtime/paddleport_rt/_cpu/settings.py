"""The number of threads, MKL's kernels and how memory is reused, chosen at import. See docs/speed.md."""

from __future__ import annotations

import ctypes
import itertools
import os
from pathlib import Path

import paddle

from . import libraries

# MKL's number for each family of kernels, with the instructions that it needs.
_MKL_KERNELS = {"7": {"avx512f", "avx512cd", "avx512bw", "avx512dq", "avx512vl"}, "5": {"avx2", "fma", "bmi1", "bmi2"}}
_MKL_VARIABLES = ("MKL_DEBUG_CPU_TYPE", "MKL_ENABLE_INSTRUCTIONS", "MKL_CBWR")
_SPIN_MILLISECONDS = 1  # of an idle thread; the default of 200 starves loader workers and other processes
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3
_TRIMMED_AFTER = 64 * 2**20

threads = 1
_replaced = 0


def set_threads(count: int) -> None:
    global threads
    paddle.base.core.set_num_threads(count)
    threads = count


def mkl_kernels_for(cpuinfo: str) -> str | None:
    """Paddle's MKL runs its slowest kernels on every processor that is not Intel's, unless it is told otherwise."""
    words = set(cpuinfo.split())
    if words.isdisjoint(("AuthenticAMD", "HygonGenuine")):
        return None
    return next((number for number, needed in _MKL_KERNELS.items() if needed <= words), None)


def _choose_mkl_kernels() -> None:
    if any(name in os.environ for name in _MKL_VARIABLES) or not os.path.exists("/proc/cpuinfo"):
        return
    with open("/proc/cpuinfo") as file:
        number = mkl_kernels_for("".join(itertools.takewhile(str.strip, file)))  # the first processor's lines
    if number and (mkl := libraries.mkl()):
        # BLAS and vector maths each read it at their first call. A child on another machine must not inherit it.
        os.environ["MKL_DEBUG_CPU_TYPE"] = number
        one = ctypes.byref(ctypes.c_float())
        mkl.cblas_sdot(1, one, 1, one, 1)
        mkl.vsAdd(1, one, one, one)
        del os.environ["MKL_DEBUG_CPU_TYPE"]


def _physical_cores(processors: set[int]) -> int:
    paths = [Path(f"/sys/devices/system/cpu/cpu{each}/topology/thread_siblings_list") for each in processors]
    return len({path.read_text() if path.exists() else path for path in paths})


def _choose_threads() -> None:
    # Importing Paddle sets OMP_NUM_THREADS to 1. GNU's OpenMP is loaded just before, and has seen the user's value.
    if (witness := libraries.loaded("libgomp.so.1")) is None or "FLAGS_paddle_num_threads" in os.environ:
        return
    count = witness.omp_get_max_threads()
    if count > 1 and os.environ.get("OMP_NUM_THREADS") == "1":
        del os.environ["OMP_NUM_THREADS"]  # so that children choose for themselves
        count = _physical_cores(os.sched_getaffinity(0))
    if (for_mkl := os.environ.get("MKL_NUM_THREADS", "")).isdecimal() and int(for_mkl):
        count = int(for_mkl)
    if count > 1:
        set_threads(count)


def _keep_freed_memory() -> None:
    """glibc hands a step's memory back to the system, and the next step spends up to a third of its time on faults."""
    is_tuned = any(name.startswith(("MALLOC_", "GLIBC_TUNABLES")) for name in os.environ)
    if not is_tuned and (libc := libraries.loaded("libc.so.6")):
        libc.mallopt(_M_MMAP_THRESHOLD, 32 * 2**20)  # the most that glibc reaches by itself
        libc.mallopt(_M_TRIM_THRESHOLD, 512 * 2**20)


def note_replaced(size: int) -> None:
    """That many bytes are freed in a loop that also keeps small objects, and glibc cannot reuse the holes."""
    global _replaced
    _replaced += size
    if _replaced > _TRIMMED_AFTER and (libc := libraries.loaded("libc.so.6")):
        _replaced = 0
        libc.malloc_trim(0)


def choose() -> None:
    if libraries.OPENMP:
        _keep_freed_memory()
        _choose_mkl_kernels()
        if "KMP_BLOCKTIME" not in os.environ and "OMP_WAIT_POLICY" not in os.environ:
            libraries.OPENMP.kmp_set_blocktime(_SPIN_MILLISECONDS)
        _choose_threads()

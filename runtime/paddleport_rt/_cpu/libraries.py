"""The native libraries in Paddle's Linux wheels for x86-64. Each is None where Paddle has not loaded or lacks it."""

from __future__ import annotations

import contextlib
import ctypes
import os
import sys

# Absent under the NumPy engine.
PADDLE_CORE: str | None = getattr(sys.modules.get("paddle.base.libpaddle"), "__file__", None)


def loaded(name: str) -> ctypes.CDLL | None:
    if PADDLE_CORE and sys.platform == "linux":
        with contextlib.suppress(OSError):
            return ctypes.CDLL(name, os.RTLD_NOLOAD)
    return None


def mkl() -> ctypes.CDLL | None:
    """Paddle loads it at the first product."""
    path = os.path.join(os.path.dirname(os.path.dirname(PADDLE_CORE or "")), "libs", "libmklml_intel.so")
    return ctypes.CDLL(path) if OPENMP and os.path.exists(path) else None


OPENMP = loaded("libiomp5.so")  # runs the threads of both MKL and oneDNN

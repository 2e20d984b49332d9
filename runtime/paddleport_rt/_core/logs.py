"""Paddle's logging, which would change what a program prints."""

import contextlib
import ctypes
import logging
import os
import sys

_PADDLES_FORMAT = "[%(asctime)-15s] [%(levelname)8s] %(filename)s:%(lineno)s - %(message)s"
# glog's `FLAGS_minloglevel`. Paddle has no call that sets it, and reads the variable only while it loads.
_LEVEL_SYMBOL, _ERRORS = "_ZN3fLI17FLAGS_minloglevelE", 2


def restore_root_logger() -> None:
    """Importing Paddle configures the root logger, after which a program's `logging.basicConfig` does nothing."""
    root = logging.getLogger()
    for handler in list(root.handlers):
        if getattr(handler.formatter, "_fmt", None) == _PADDLES_FORMAT:
            root.removeHandler(handler)
            root.setLevel(logging.WARNING)


def keep_only_native_errors() -> None:
    """Paddle's C++ code logs a warning for calls that are ordinary in torch, such as adding float32 to float64."""
    core = sys.modules.get("paddle.base.libpaddle")  # absent under the NumPy engine
    if core and not any(name.startswith("GLOG_") for name in os.environ):
        with contextlib.suppress(ValueError):  # the build does not export the symbol
            ctypes.c_int.in_dll(ctypes.CDLL(core.__file__), _LEVEL_SYMBOL).value = _ERRORS

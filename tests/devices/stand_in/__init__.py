"""A stand-in accelerator for Paddle's CPU wheel: two cards, backed by the host's memory.

Paddle's dispatcher, placement rules and copies are the real ones, and the kernels are the CPU's. As "npu" it is a bare
custom device, and as "gpu" it has CUDA's names. Like CUDA, it refuses a kernel whose tensor lies on another card, and
any use from a forked child.
"""

import collections
import contextlib
import ctypes
import functools
import hashlib
import importlib.util
import itertools
import os
import platform
import shutil
import subprocess
import sys
import traceback
from pathlib import Path

from tests.support import CACHE

HERE = Path(__file__).parent
MODES = ("gpu", "npu")
KINDS = ("read", "upload", "kernel", "kernel failed")
_LIBRARY = "libstand_in.so"


def why_unavailable():
    if (sys.platform, platform.machine()) != ("linux", "x86_64"):
        return "the stand-in accelerator needs Linux on x86-64"
    return None if shutil.which("g++") else "the stand-in accelerator needs g++ to build"


@functools.cache
def build():
    """The folder of the plugin, which is compiled once for each Paddle."""
    home, sources = Path(importlib.util.find_spec("paddle").origin).parent, sorted(HERE.glob("*.cc"))
    recipe = [home / "version/__init__.py", *sorted(HERE.glob("*.h")), *sources]
    folder = CACHE / "stand_in" / hashlib.sha256(b"".join(map(Path.read_bytes, recipe))).hexdigest()[:12]
    if not (folder / _LIBRARY).exists():
        folder.mkdir(parents=True, exist_ok=True)
        partial = folder.with_name(f"{folder.name}.{os.getpid()}")
        # Paddle has loaded its own libraries by the time it loads the plugin, so no path to them is stored.
        options = ["-std=c++17", "-O1", "-w", "-shared", "-fPIC", "-DPADDLE_WITH_CUSTOM_DEVICE"]
        paths = [f"-I{home}/include", f"-I{home}/include/third_party", f"-L{home}/libs"]
        libraries = ["-l:libphi_core.so", "-l:libcommon.so"]
        subprocess.run(["g++", *options, *paths, *sources, "-o", partial, *libraries], check=True)
        partial.replace(folder / _LIBRARY)
    return folder


def environment(mode):
    """The variables under which each Python process, and its children, has the stand-in."""
    variables = {**os.environ, "CUSTOM_DEVICE_ROOT": str(build()), "GLOG_minloglevel": "2"}
    if mode == "gpu":
        variables["PYTHONPATH"] = os.pathsep.join(filter(None, [str(HERE / "site"), os.environ.get("PYTHONPATH")]))
    return variables


def _line():
    """The innermost three lines outside Paddle, each as a path within the runtime or a file's name."""
    lines = (
        f"{file.partition('paddleport_rt/')[2] or Path(file).name}:{number}"
        for frame, number in traceback.walk_stack(sys._getframe(2))
        if "site-packages/paddle/" not in (file := frame.f_code.co_filename) and "stand_in" not in file
    )
    return " < ".join(itertools.islice(lines, 3))


@contextlib.contextmanager
def watching(*kinds):
    """Counts the events of these kinds by (kind, kernel, line). The process must have the stand-in."""
    events = collections.Counter()

    @ctypes.CFUNCTYPE(None, ctypes.c_int, ctypes.c_char_p)
    def watcher(kind, kernel):
        if KINDS[kind] in kinds:
            events[KINDS[kind], kernel.decode(), _line()] += 1

    slot = ctypes.c_void_p.in_dll(ctypes.CDLL(f"{os.environ['CUSTOM_DEVICE_ROOT']}/{_LIBRARY}"), "stand_in_watcher")
    slot.value = ctypes.cast(watcher, ctypes.c_void_p).value
    try:
        yield events
    finally:
        slot.value = None

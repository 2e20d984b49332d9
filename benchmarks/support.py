"""What the benchmarks share: pinned packages, and timing a command."""

import os
import subprocess
import sys
import time
from typing import NamedTuple

from tests.support import CACHE, ROOT


def installed(requirement):
    """A folder that holds just this pinned package, or several with spaces between them, without dependencies."""
    folder = CACHE / "packages" / requirement
    if not folder.exists():
        partial = folder.with_name(f"partial-{os.getpid()}")
        pip = [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--no-compile", "--target", partial]
        subprocess.run([*pip, *requirement.split()], check=True)
        partial.rename(folder)
    return folder


def environment(name, *requirements):
    """The bin folder of a virtual environment with these packages."""
    folder = CACHE / "environments" / name
    if not (folder / "ready").exists():
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        subprocess.run([folder / "bin/pip", "install", "-q", *requirements], check=True)
        (folder / "ready").touch()
    return folder / "bin"


def python_with_torchvision():
    """torchvision does not load beside the CPU build of torch that the tests use."""
    return environment("reference", "torch==2.14.1", "torchvision==0.29.1", "pillow==13.0.0") / "python"


def variables_with(path):
    """For a Python on one thread that finds these folders, and then this checkout."""
    folders = [*path, ROOT, *(ROOT / part for part in ("converter", "mappings", "runtime"))]
    folders += filter(None, [os.environ.get("PYTHONPATH")])
    return {**os.environ, "PYTHONPATH": os.pathsep.join(map(str, folders)), "OMP_NUM_THREADS": "1"}


class Cost(NamedTuple):
    seconds: float
    # The peak of its largest process.
    megabytes: float


def cost(*command, statuses=(0,), **options):
    start = time.perf_counter()
    process = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, **options)
    _, status, usage = os.wait4(process.pid, 0)
    assert os.waitstatus_to_exitcode(status) in statuses, command
    return Cost(time.perf_counter() - start, usage.ru_maxrss / 1024)

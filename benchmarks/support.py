"""What the benchmarks share: pinned packages, and timing a command."""

import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

CACHE = Path(os.environ.get("PADDLEPORT_TEST_CACHE", Path(__file__).parents[1] / ".cache"))


def installed(*requirements):
    """A folder that holds just these pinned packages, without their dependencies."""
    folder = CACHE / "packages" / "+".join(requirements)
    if not folder.exists():
        partial = folder.with_name(f"partial-{os.getpid()}")
        pip = [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--no-compile", "--target", partial]
        subprocess.run([*pip, *requirements], check=True)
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

"""Running one side in a process of its own, within a time limit."""

from __future__ import annotations

import contextlib
import json
import os
import signal
import subprocess
import threading
from collections import deque
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import CannotStart

_LAUNCHER = Path(__file__).with_name("probe") / "launch.py"
_ENVIRONMENT = {
    "PYTHONHASHSEED": "0",
    # Compiled functions would hide their statements.
    "PYTORCH_JIT": "0",
    "TORCHDYNAMO_DISABLE": "1",
}


class Ended(NamedTuple):
    # None if the process died, or was killed for taking too long.
    result: dict[str, Any] | None
    timed_out: bool
    status: int
    output: str
    stack: str
    # What the converted side ran on, and where the NumPy engine stopped for something that it lacks.
    engine: str
    lacking: dict[str, Any] | None


def _kill(process: subprocess.Popen[bytes]) -> None:
    with contextlib.suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL) if hasattr(os, "killpg") else process.kill()
    process.wait()


def run_side(python: str, task: dict[str, Any], scratch: Path, timeout: float) -> Ended:
    files = {name: scratch / f"{task['side']}.{name}" for name in ("task", "result", "stack", "ran_on", "lacking")}
    files["task"].write_text(json.dumps(task | {name: str(file) for name, file in files.items()}))
    try:
        process = subprocess.Popen(
            [os.path.abspath(python) if os.sep in python else python, _LAUNCHER, files["task"]],
            cwd=task["root"],
            env=os.environ | _ENVIRONMENT,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
    except OSError as error:
        raise CannotStart(f"{python}: {error.strerror}") from None
    printed = process.stdout
    assert printed
    tail: deque[bytes] = deque(maxlen=25)
    reader = threading.Thread(target=tail.extend, args=(iter(lambda: printed.readline(2000), b""),), daemon=True)
    reader.start()
    timed_out = False
    try:
        process.wait(timeout)
    except subprocess.TimeoutExpired:
        timed_out = True
        with contextlib.suppress(subprocess.TimeoutExpired, AttributeError):
            process.send_signal(signal.SIGUSR1)  # makes it write its stack
            process.wait(0.5)
    finally:
        _kill(process)
    reader.join(1)
    result = json.loads(files["result"].read_text()) if files["result"].exists() and not timed_out else None
    stack, engine, lacking = (
        files[name].read_text(errors="replace") if files[name].exists() else ""
        for name in ("stack", "ran_on", "lacking")
    )
    output = b"".join(tail).decode(errors="replace").rstrip()
    first = json.loads(lacking.partition("\n")[0]) if lacking else None
    return Ended(result, timed_out, process.returncode, output, stack, engine, first)

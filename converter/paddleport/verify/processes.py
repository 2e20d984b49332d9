"""Running one side in a process of its own, in a sandbox and within a time limit."""

from __future__ import annotations

import contextlib
import json
import os
import re
import shutil
import signal
import subprocess
import threading
from collections import deque
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import CannotStart
from ..waiting import wait
from .probe.journal import read_journal
from .sandbox import Sandbox

_LAUNCHER = Path(__file__).with_name("launcher") / "paddleport_probe.py"
_ENVIRONMENT = {
    "PYTHONHASHSEED": "0",
    # Compiled functions would hide their statements.
    "PYTORCH_JIT": "0",
    "TORCHDYNAMO_DISABLE": "1",
    "NUMBA_DISABLE_JIT": "1",
    "NVIDIA_TF32_OVERRIDE": "0",  # TF32 keeps three digits of a float32 product
}


class Ended(NamedTuple):
    # None if the process died, or was killed for taking too long.
    result: dict[str, Any] | None
    timed_out: bool
    status: int
    output: str
    stack: str
    # What its processes noted on the way, by topic.
    journal: dict[str, list[Any]]

    @property
    def engine(self) -> str:
        return next(iter(self.journal["engine"]), "")

    @property
    def written_outside(self) -> list[str]:
        """The files written outside both trees, without folders, or temporary files that were removed again."""
        first_notes = dict(self.journal["outside"][::-1])
        return sorted(path for path, existed in first_notes.items() if existed or os.path.isfile(path))


def _kill(process: subprocess.Popen[bytes]) -> None:
    with contextlib.suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL) if hasattr(os, "killpg") else process.kill()
    process.wait()


def _start(python: str, task: dict[str, Any], root: Path, sandbox: Sandbox, file: Path) -> subprocess.Popen[bytes]:
    trees = re.compile("|".join(rf"(?<![\w./-]){re.escape(str(tree))}(?![\w.-])" for tree in sandbox.trees))

    def as_seen(text: str) -> str:
        return trees.sub(lambda found: str(sandbox.seen(Path(found[0]))), text)

    def launch(**options: Any) -> subprocess.Popen[bytes]:
        places = {"roots": sandbox.names_of(root), "trees": list(map(str, sandbox.trees))}
        command = list(map(as_seen, task["command"]))
        file.write_text(json.dumps(task | places | {"mirror": sandbox.mirror, "command": command}))
        environment = {name: as_seen(value) for name, value in os.environ.items()}
        return subprocess.Popen(
            [os.path.abspath(python) if os.sep in python else python, _LAUNCHER, file],
            env=environment | _ENVIRONMENT | {"PWD": str(sandbox.seen(root))},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
            **options,
        )

    try:
        return sandbox.start(root, launch)
    except OSError as error:
        raise CannotStart(f"{error.filename or python}: {error.strerror}") from None


def run_side(python: str, task: dict[str, Any], root: Path, sandbox: Sandbox, timeout: float) -> Ended:
    files = {name: sandbox.scratch / name for name in ("journal", "stack")}
    task = task | {name: str(file) for name, file in files.items()} | {"scratch": str(sandbox.scratch)}
    process = _start(python, task, root, sandbox, sandbox.scratch / "task")
    printed = process.stdout
    assert printed
    tail: deque[bytes] = deque(maxlen=25)
    reader = threading.Thread(target=tail.extend, args=(iter(lambda: printed.readline(2000), b""),), daemon=True)
    reader.start()
    timed_out = False
    try:
        wait(process, task["side"], timeout)
    except subprocess.TimeoutExpired:
        timed_out = True
        with contextlib.suppress(subprocess.TimeoutExpired, AttributeError):
            process.send_signal(signal.SIGUSR1)  # makes it write its stack
            process.wait(0.5)
    finally:
        _kill(process)
    reader.join(1)
    noted, stack = (file.read_text(errors="replace") if file.exists() else "" for file in files.values())
    journal, output = read_journal(noted), b"".join(tail).decode(errors="replace").rstrip()
    for path, existed in journal["outside"]:
        if not existed and os.path.basename(path).startswith("pymp-"):  # multiprocessing had no time to remove it
            shutil.rmtree(path, ignore_errors=True)
    result = journal["result"][0] if journal["result"] and not timed_out else None
    return Ended(result, timed_out, process.returncode, output, stack, journal)

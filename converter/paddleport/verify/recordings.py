"""Running the original, and making a recording of it."""

from __future__ import annotations

import os
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ..errors import CannotStart
from ..output.atomic import replacing
from .outcome import Traces
from .probe.loading import source_digest
from .probe.recording import END, MAGIC, Reader, Writer
from .processes import Ended, run_side
from .sandbox import Sandbox
from .saved_files import record_files

_SUMMARY = {"engine": str, "command": list, "files": dict, "scopes": dict, "stopped": list | None, "tests": dict | None}


def how_it_ended(ended: Ended, timeout: float) -> str:
    if ended.timed_out:
        return f"it was still running after {timeout:g} s; use --steps to stop a long training early, or --timeout"
    return f"the process died with status {ended.status}"


def _checked_result(ended: Ended, timeout: float) -> dict[str, Any]:
    if ended.result is None and "No module named 'torch'" in ended.output:
        raise CannotStart("torch is not installed; name its Python with --torch-python, or use --against")
    if ended.result is None or ended.result["failed"]:
        why = "" if ended.result else f": {how_it_ended(ended, timeout)}"
        raise CannotStart(f"the original did not run{why}\n{ended.output}")
    if ended.result["tests"] is not None and "passed" not in ended.result["tests"].values():
        raise CannotStart(f"could not check: no test passes on torch\n{ended.output}")
    return ended.result


def record_original(
    python: str, task: dict[str, Any], source: Path, sandbox: Sandbox, timeout: float
) -> tuple[Path, Traces]:
    """The recording, in the sandbox's scratch folder, and what else the run left."""
    file = sandbox.scratch / "recording"
    ended = run_side(python, task | {"side": "torch", "recording": str(file)}, source, sandbox, timeout)
    result, written, writer = _checked_result(ended, timeout), sandbox.written(), Writer(str(file))
    for part in file.parent.glob(f"{file.name}.worker-*"):
        writer.take_over(str(part))
    record_files(written, sandbox.names_of(source), writer)
    writer.write(END, result | {"command": task["command"], "written": list(written)})
    writer.close()
    return file, Traces(
        {"torch": str(folder)} if (folder := sandbox.keep(written, "torch")) else {}, ended.written_outside
    )


def check_replaceable(file: Path) -> None:
    if file.is_dir():
        raise CannotStart(f"{file} is a folder; name the file to record in")
    if file.exists():
        with file.open("rb") as opened:
            if not file.is_file() or opened.read(len(MAGIC)) not in (MAGIC, b""):
                raise CannotStart(f"{file} exists and is not a recording; name another file, or delete it")


def store(recording: Path, file: Path) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    check_replaceable(file)
    with replacing(os.path.abspath(file)) as partial:
        shutil.move(recording, partial)


def open_recording(file: str, source: Path, command: Sequence[str]) -> Reader:
    """Open a recording, after checking that it was made from this source and command."""
    try:
        summary: dict[str, Any] = (reader := Reader(file)).read(END)[0]
    except (OSError, ValueError) as error:
        raise CannotStart(f"{file}: {getattr(error, 'strerror', error)}") from None
    if not isinstance(summary, dict) or not all(isinstance(summary.get(n, 0), kind) for n, kind in _SUMMARY.items()):
        raise CannotStart(f"{file}: the recording is damaged")
    if command and command != summary["command"]:
        raise CannotStart(f"{file} is a recording of another command: {' '.join(summary['command'])}")
    for name, digest in summary["files"].items():
        path = (source / name).resolve()
        if not path.is_relative_to(source) or not path.is_file() or source_digest(path.read_bytes()) != digest:
            raise CannotStart(f"{source / name} has changed since {file} was recorded; record it again")
    return reader

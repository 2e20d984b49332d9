"""Recording the original on torch, and comparing the conversion with a recording."""

from __future__ import annotations

import os
import re
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ..api import StrPath
from ..errors import CannotStart
from ..output.atomic import replacing
from ..output.runtime_copy import ENGINE, runtime_folder
from ..project.project import existing
from .outcome import Divergence, Verification
from .placing import Placer
from .probe.engines import NUMPY_ENGINE
from .probe.loading import ProjectFiles, source_digest
from .probe.recording import END, Reader
from .processes import Ended, run_side

DEFAULT_TIMEOUT = 600.0
DEFAULT_LIMIT_MIB = 2048
ENGINES = ("paddle", "numpy")


def engine_folder() -> str:
    return str(runtime_folder() / ENGINE)


def _check_engine(engine: str | None) -> None:
    if engine is not None and engine not in ENGINES:
        raise CannotStart(f"the engine must be {' or '.join(ENGINES)}, not {engine!r}")


def _folder(path: StrPath) -> Path:
    return found if (found := existing(path)).is_dir() else found.parent


def _command(words: Sequence[str], source: Path) -> list[str]:
    """With the script named relative to the project, so that it means the same on both sides."""
    words = list(words[1:] if words and re.fullmatch(r"python[\d.]*", words[0]) else words)
    if not words or words == ["-m"]:
        raise CannotStart("name the program to run after `--`: a script, or -m and a module")
    if words[0] != "-m":
        script = next((path.resolve() for path in (source / words[0], Path(words[0])) if path.is_file()), None)
        if script is None or not script.is_relative_to(source):
            raise CannotStart(f"{words[0]} is not a file of {source}")
        words[0] = script.relative_to(source).as_posix()
    return words


def _how_it_ended(ended: Ended, timeout: float) -> str:
    if ended.timed_out:
        return f"it was still running after {timeout:g} s; use --steps to stop a long training early, or --timeout"
    return f"the process died with status {ended.status}"


def record(
    source: StrPath,
    command: Sequence[str],
    file: StrPath,
    *,
    steps: int | None = None,
    torch_python: str | None = None,
    timeout: float = DEFAULT_TIMEOUT,
    limit_mib: int = DEFAULT_LIMIT_MIB,
) -> None:
    """Run the original on torch and write the recording. Raises CannotStart if the original does not run."""
    root = _folder(source)
    task = {"side": "torch", "root": str(root), "command": _command(command, root), "steps": steps}
    if os.path.isdir(file):
        raise CannotStart(f"{file} is a folder; name the file to record in")
    Path(file).parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch, replacing(os.path.abspath(file)) as partial:
        task |= {"recording": partial, "limit": limit_mib * 2**20}
        ended = run_side(torch_python or sys.executable, task, Path(scratch), timeout)
        if ended.result is None and "No module named 'torch'" in ended.output:
            raise CannotStart("torch is not installed; name its Python with --torch-python, or use --against")
        if ended.result is None or ended.result["failed"]:
            why = "" if ended.result else f": {_how_it_ended(ended, timeout)}"
            raise CannotStart(f"the original did not run{why}\n{ended.output}")


def _summary(recording: StrPath, source: Path, command: Sequence[str]) -> dict[str, Any]:
    try:
        summary: dict[str, Any] = Reader(os.fspath(recording)).read(END)[0]
    except (OSError, ValueError) as error:
        raise CannotStart(f"{recording}: {getattr(error, 'strerror', error)}") from None
    if command and _command(command, source) != summary["command"]:
        raise CannotStart(f"{recording} is a recording of another command: {' '.join(summary['command'])}")
    for file, digest in summary["files"].items():
        path = (source / file).resolve()
        if not path.is_relative_to(source) or not path.is_file() or source_digest(path.read_bytes()) != digest:
            raise CannotStart(f"{source / file} has changed since {recording} was recorded; record it again")
    return summary


def _death(ended: Ended, output: Path, timeout: float) -> dict[str, Any]:
    files, frames = ProjectFiles(str(output)), re.findall(r'File "(.*)", line (\d+)', ended.stack)
    lines = [(relative, int(line)) for path, line in frames if (relative := files.relative(path))]
    if not lines and not ended.timed_out:
        advice = "install paddleport[paddle], or name its Python with --paddle-python"
        missing = "No module named 'paddle'" in ended.output
        raise CannotStart(
            f"Paddle is not installed; {advice}"
            if missing
            else f"{ended.engine or 'Paddle'} did not start\n{ended.output}"
        )
    kind = "timeout" if ended.timed_out else "crash"
    return {"kind": kind, "text": _how_it_ended(ended, timeout), "line": next(iter(lines), None)}


def _check_engine_sufficed(ended: Ended, output: Path) -> None:
    if ended.lacking:
        text, line = ended.lacking["text"], ended.lacking["line"]
        raise CannotStart(f"could not check {f'{output / line[0]}:{line[1]}' if line else output}: {text}")
    if ended.engine == NUMPY_ENGINE and "No module named 'paddle'" in ended.output:
        advice = "the NumPy engine is not passed on to the Pythons that it starts; install paddleport[paddle]"
        raise CannotStart(f"could not check {output}: {advice}")


def _divergences(result: dict[str, Any], summary: dict[str, Any], placer: Placer) -> list[Divergence]:
    found = dict(result["divergences"])
    for test, expected in (summary["tests"] or {}).items():
        if (actual := result["tests"].get(test, "did not run")) != expected and not result["failed"]:
            crash = result["crashes"].get(test, {"kind": "test", "text": ""})
            found.setdefault(
                test, crash | {"text": f"{actual} on Paddle and {expected} on torch. {crash['text']}".strip()}
            )
    if result["failed"]:
        scope, crash = list(result["crashes"].items())[-1]
        found.setdefault(scope, crash)
    return [placer.place(facts, scope) for scope, facts in found.items()]


def compare(
    source: StrPath,
    output: StrPath,
    recording: StrPath,
    command: Sequence[str] = (),
    *,
    engine: str | None = None,
    paddle_python: str | None = None,
    timeout: float = DEFAULT_TIMEOUT,
) -> Verification:
    """Run the conversion, where torch cannot be imported, against a recording of the original.

    `engine` is "paddle" or "numpy"; by default Paddle, unless it is not installed.
    """
    _check_engine(engine)
    source, output = _folder(source), _folder(output)
    summary, placer = _summary(recording, source, command), Placer(source, output)
    task = {
        "side": "paddle",
        "root": str(output),
        "command": summary["command"],
        "recording": os.path.abspath(recording),
        "engine": engine,
        "engine_folder": engine_folder(),
    }
    task["plan"] = {file: placer.alignment(file).plan for file in summary["files"]}
    with tempfile.TemporaryDirectory() as scratch:
        ended = run_side(paddle_python or sys.executable, task, Path(scratch), timeout)
    _check_engine_sufficed(ended, output)
    if (result := ended.result) is None:
        return Verification(summary["engine"], ended.engine or "Paddle", [placer.place(_death(ended, output, timeout))])
    divergences = _divergences(result, summary, placer)
    failed = {divergence.test for divergence in divergences}
    return Verification(
        reference=summary["engine"],
        divergences=divergences,
        stopped=summary["stopped"] and summary["stopped"][1],
        never_ran={} if divergences else placer.never_ran(result["ran"], set(summary["files"])),
        tests={
            test: "differs" if test in failed else f"{how} on both" for test, how in (summary["tests"] or {}).items()
        },
        **{name: result[name] for name in ("engine", "compared", "steps", "largest_error", "losses", "layer_errors")},
    )


def verify(
    source: StrPath,
    output: StrPath,
    command: Sequence[str],
    *,
    steps: int | None = None,
    engine: str | None = None,
    torch_python: str | None = None,
    paddle_python: str | None = None,
    timeout: float = DEFAULT_TIMEOUT,
    limit_mib: int = DEFAULT_LIMIT_MIB,
) -> Verification:
    """Run `command`, such as ["train.py", "--epochs", "1"], on torch in `source` and on Paddle in `output`."""
    _check_engine(engine)
    if _folder(source) == _folder(output):
        raise CannotStart("the original and its conversion must be in different folders")
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch, "recording")
        record(source, command, file, steps=steps, torch_python=torch_python, timeout=timeout, limit_mib=limit_mib)
        return compare(source, output, file, engine=engine, paddle_python=paddle_python, timeout=timeout)

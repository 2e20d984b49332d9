"""Recording the original on torch, and comparing the conversion with a recording."""

from __future__ import annotations

import contextlib
import os
import re
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ..errors import CannotStart
from ..output.runtime_copy import ENGINE, runtime_folder
from ..project.project import Project, StrPath, existing
from .comparisons import Comparison
from .exemptions import Exemptions
from .outcome import Traces, Verification
from .placing import Placer
from .probe.recording import END
from .recordings import check_replaceable, open_recording, record_original, store
from .sandbox import Sandbox, scratch_folder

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


def _torch_task(
    command: list[str], steps: int | None, limit_mib: int, exemptions: Exemptions, keep_going: bool
) -> dict[str, Any]:
    limits = {"steps": steps, "limit": limit_mib * 2**20}
    return {"command": command, "exempt": exemptions.original, "keep_going": keep_going, **limits}


def _paddle_task(recording: StrPath, engine: str | None) -> dict[str, Any]:
    return {"recording": os.path.abspath(recording), "engine": engine, "engine_folder": engine_folder()}


def record(
    source: StrPath,
    command: Sequence[str],
    file: StrPath,
    *,
    output: StrPath | None = None,
    steps: int | None = None,
    keep_going: bool = False,
    torch_python: str | None = None,
    timeout: float = DEFAULT_TIMEOUT,
    limit_mib: int = DEFAULT_LIMIT_MIB,
) -> Traces:
    """Run the original on torch and write the recording. Raises CannotStart if the original does not run.

    `output`, if it exists, is kept unchanged too.
    """
    root = _folder(source)
    trees = [root, *([_folder(output)] if output and os.path.exists(output) else [])]
    words, placer = _command(command, root), Placer(*trees) if root != trees[-1] else None
    exemptions = Exemptions(placer.project if placer else Project.at(root, {}), placer)
    check_replaceable(Path(file))
    with scratch_folder(trees) as scratch:
        task, sandbox = _torch_task(words, steps, limit_mib, exemptions, keep_going), Sandbox(trees, scratch, {})
        recording, traces = record_original(torch_python or sys.executable, task, root, sandbox, timeout)
        store(recording, Path(file))
    return traces


class Original(contextlib.ExitStack):
    """One run of the original, with what its expressions gave. Several conversions can be compared with it."""

    def __init__(
        self,
        project: Project,
        output: Path,
        command: Sequence[str],
        steps: int | None,
        torch_python: str | None,
        paddle_python: str | None,
    ) -> None:
        super().__init__()
        self._torch_python, self._paddle_python = torch_python or sys.executable, paddle_python or sys.executable
        self._source, self._output, self._words = project.root, output, _command(command, project.root)
        self._task = _torch_task(self._words, steps, DEFAULT_LIMIT_MIB, Exemptions(project), keep_going=True)

    def __enter__(self) -> Original:
        trees = [self._source, *[self._output] * self._output.is_dir()]
        with contextlib.ExitStack() as stack:
            sandbox = Sandbox(trees, stack.enter_context(scratch_folder(trees)), {})
            task = self._task | {"learns": True}
            self._file, self._traces = record_original(self._torch_python, task, self._source, sandbox, DEFAULT_TIMEOUT)
            self._reader = open_recording(str(self._file), self._source, self._words)
            self.learned: dict[str, Any] = self._reader.read(END)[0]["learned"]
            self.push(stack.pop_all())
        return self

    def __exit__(self, *error: Any) -> Any:
        for folder in self._traces.folders.values():  # nobody asked for this run's files
            shutil.rmtree(folder)
        return super().__exit__(*error)

    def compare(self) -> Verification:
        placer = Placer(self._source, self._output)
        comparison = Comparison(self._reader, placer, Exemptions(placer.project, placer), keep_going=True)
        found = comparison.run(self._paddle_python, _paddle_task(self._file, "paddle"), DEFAULT_TIMEOUT)
        for folder in found.traces.folders.values():
            shutil.rmtree(folder)
        found.traces = Traces(outside=list(dict.fromkeys(self._traces.outside + found.traces.outside)))
        return found


def compare(
    source: StrPath,
    output: StrPath,
    recording: StrPath,
    command: Sequence[str] = (),
    *,
    engine: str | None = None,
    keep_going: bool = False,
    paddle_python: str | None = None,
    timeout: float = DEFAULT_TIMEOUT,
) -> Verification:
    """Run the conversion, where torch cannot be imported, against a recording of the original.

    `engine` is "paddle" or "numpy"; by default Paddle, unless it is not installed.
    """
    _check_engine(engine)
    source, output = _folder(source), _folder(output)
    reader = open_recording(os.fspath(recording), source, _command(command, source) if command else [])
    placer = Placer(source, output)
    comparison = Comparison(reader, placer, Exemptions(placer.project, placer), keep_going)
    return comparison.run(paddle_python or sys.executable, _paddle_task(recording, engine), timeout)


def verify(
    source: StrPath,
    output: StrPath,
    command: Sequence[str],
    *,
    steps: int | None = None,
    engine: str | None = None,
    keep_going: bool = False,
    torch_python: str | None = None,
    paddle_python: str | None = None,
    timeout: float = DEFAULT_TIMEOUT,
    limit_mib: int = DEFAULT_LIMIT_MIB,
) -> Verification:
    """Run `command`, such as ["train.py", "--epochs", "1"], on torch in `source` and on Paddle in `output`.

    Neither folder is changed. With `keep_going`, each independent divergence is listed and not only the first.
    """
    _check_engine(engine)
    source, output = trees = [_folder(source), _folder(output)]
    if source == output:
        raise CannotStart("the original and its conversion must be in different folders")
    words, placer = _command(command, source), Placer(source, output)
    exemptions = Exemptions(placer.project, placer)
    with scratch_folder(trees) as scratch:
        task, sandbox = _torch_task(words, steps, limit_mib, exemptions, keep_going), Sandbox(trees, scratch, {})
        recording, traces = record_original(torch_python or sys.executable, task, source, sandbox, timeout)
        comparison = Comparison(open_recording(str(recording), source, words), placer, exemptions, keep_going)
        found = comparison.run(paddle_python or sys.executable, _paddle_task(recording, engine), timeout)
    outside = list(dict.fromkeys(traces.outside + found.traces.outside))
    found.traces = Traces(traces.folders | found.traces.folders, outside)
    return found

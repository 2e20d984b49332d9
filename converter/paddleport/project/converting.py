"""Converting a project's files, each by its format, in parallel."""

from __future__ import annotations

import gc
import hashlib
import os
import signal
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from ..formats import leftovers, python
from ..results import UNREADABLE, FileResult, Finding
from ..source.result import UnreadableSource
from .project import Project

MAX_SOURCE_BYTES = 16 * 2**20
MAX_NOTEBOOK_BYTES = 256 * 2**20
# Starting processes takes longer than converting this much.
_PARALLEL_FROM_BYTES = 150_000
# Each batch costs two messages, and the last ones leave workers idle.
_BATCHES_PER_JOB, _BATCH_BYTES = 24, 200_000
_TEMPLATES = (".jinja", ".jinja2", ".j2", ".tmpl", ".tpl", ".template", ".mako", ".py.in")

Progress = Callable[[int, int], None]
Format = Callable[[bytes, FileResult, Project], bytes]


class Converted(NamedTuple):
    result: FileResult
    # None where the file stays as it is.
    data: bytes | None
    # A digest of all that the conversion depended on.
    inputs: str = ""


def _is_notebook(path: str) -> bool:
    return path.lower().endswith(".ipynb")


def format_of(project: Project, path: str) -> Format | None:
    folder, _, name = path.rpartition("/")
    if path in project.excluded:
        return None
    if path in project.python_files:
        return python.convert
    if _is_notebook(path):
        from ..formats import notebook

        return notebook.convert
    if name.endswith(_TEMPLATES):
        from ..formats import templates

        return templates.convert
    if path in project.library_files:
        return None
    is_list = name.endswith((".txt", ".in")) and ("requirements" in name or folder.endswith("requirements"))
    if is_list or name == "pyproject.toml":
        from ..formats import library_requirements, requirements

        if project.libraries:
            return library_requirements.convert_list if is_list else library_requirements.convert_pyproject
        return requirements.convert_list if is_list else requirements.convert_pyproject
    return leftovers.report if leftovers.advice_for(name) else None


def _diff(path: str, before: bytes, after: bytes) -> str:
    import difflib

    name = os.fsencode(path)
    lines = difflib.diff_bytes(
        difflib.unified_diff, before.splitlines(True), after.splitlines(True), b"a/" + name, b"b/" + name
    )
    ended = (line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n" for line in lines)
    return b"".join(ended).decode("utf-8", "surrogateescape")


def inputs_of(project: Project, path: str, data: bytes) -> str:
    is_code = path not in project.excluded and (path in project.python_files or _is_notebook(path))
    context = is_code and project.index.context(path).fingerprint
    libraries = project.libraries if not is_code else project.library_of(path)
    facts = path, path in project.excluded, os.stat(project.tree.files[path]).st_mode, context, libraries
    return hashlib.sha256(repr(facts).encode() + data).hexdigest()[:32]


def _cause(error: Exception) -> tuple[int, str]:
    if isinstance(error, UnreadableSource):
        return error.line, error.reason
    if isinstance(error, OSError):
        return 1, str(error.strerror)
    import traceback

    nodes = (frame.f_locals.get("node") for frame, _ in traceback.walk_tb(error.__traceback__))
    lines = [node.lineno for node in nodes if hasattr(node, "lineno")]  # type: ignore[union-attr]
    return lines[-1] if lines else 1, f"a fault in paddleport ({type(error).__name__}: {error}); please report it"


def convert_file(project: Project, path: str, with_diff: bool) -> Converted:
    result, convert = FileResult(path, library=project.library_of(path)), format_of(project, path)
    if convert is None:
        return Converted(result, None)
    limit = MAX_NOTEBOOK_BYTES if _is_notebook(path) else MAX_SOURCE_BYTES
    try:
        if os.path.getsize(project.tree.files[path]) > limit:
            raise UnreadableSource(f"larger than the limit of {limit // 2**20} MiB")
        with open(project.tree.files[path], "rb") as file:
            before = file.read()
        after = convert(before, result, project)
    except Exception as error:  # whatever it is, the other files still convert
        line, reason = _cause(error)
        finding = Finding(path, line, 1, UNREADABLE, f"not converted: {reason}")
        return Converted(FileResult(path, findings=[finding], library=result.library), None)
    if result.library:  # nobody will edit it, and a mark says why if it is ever reached
        result.findings = []
    result.changed = after != before
    if result.changed and with_diff:
        result.diff = _diff(path, before, after)
    return Converted(result, after if result.changed else None, inputs_of(project, path, before))


_worker_project: Project


def _start_worker(project: Project) -> None:
    global _worker_project
    _worker_project = project
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Syntax trees have no reference cycles, and the garbage collector would spend a fifth of the time looking for some.
    gc.freeze()
    gc.set_threshold(200_000)


def _convert_in_worker(paths: Sequence[str], with_diff: bool) -> list[Converted]:
    return [convert_file(_worker_project, path, with_diff) for path in paths]


def _batches(sizes: dict[str, int], count: int) -> list[list[str]]:
    """About `count` batches of similar size, with the largest files first, so that the workers finish together."""
    batches: dict[int, list[str]] = {}
    done, total = 0, sum(sizes.values())
    for path in sorted(sizes, key=sizes.__getitem__, reverse=True):
        batches.setdefault(done * count // total, []).append(path)
        done += sizes[path]
    return list(batches.values())


def _in_parallel(project: Project, sizes: dict[str, int], with_diff: bool, jobs: int) -> Iterator[Converted]:
    from concurrent.futures import ProcessPoolExecutor

    pool = ProcessPoolExecutor(jobs, initializer=_start_worker, initargs=(project,))
    try:
        batches = _batches(sizes, max(_BATCHES_PER_JOB * jobs, sum(sizes.values()) // _BATCH_BYTES))
        for converted in pool.map(_convert_in_worker, batches, [with_diff] * len(batches)):
            yield from converted
    finally:
        pool.shutdown(cancel_futures=True)


def convert_files(
    project: Project, paths: Sequence[str], with_diff: bool = False, progress: Progress | None = None
) -> Iterator[Converted]:
    sizes = {path: os.path.getsize(project.tree.files[path]) for path in paths if format_of(project, path)}
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    jobs = min(project.settings.jobs or cores, len(sizes))
    if jobs > 1 and sum(sizes.values()) > _PARALLEL_FROM_BYTES:
        _ = project.index  # built once, before the workers start
        converted = _in_parallel(project, sizes, with_diff, jobs)
    else:
        converted = (convert_file(project, path, with_diff) for path in sizes)
    for done, each in enumerate(converted, 1):
        yield each
        if progress:
            progress(done, len(sizes))
    yield from (convert_file(project, path, with_diff) for path in paths if path not in sizes)

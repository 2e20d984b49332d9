"""Converting and checking files. Each function raises CannotStart if it cannot begin."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, cast

from .errors import CannotStart
from .project.converting import Progress, convert_files
from .project.facts import Facts
from .project.project import Project, StrPath, existing
from .project.settings import Options
from .results import TORCH_LEFT, Report

if TYPE_CHECKING:
    from typing_extensions import Unpack


def _checked(options: Options) -> Options:
    """The options, with a single string turned into a list of one. The command line has checked its own options."""
    if unknown := sorted(options.keys() - Options.__optional_keys__):
        raise TypeError(f"there is no option {unknown[0]!r}; there are {', '.join(Options.__annotations__)}")
    if options.get("runtime") not in (None, "copy", "installed"):
        raise CannotStart(f'runtime must be "copy" or "installed", not {options["runtime"]!r}')
    lists = {name: [value] for name, value in options.items() if isinstance(value, str) and name != "runtime"}
    return cast(Options, {**options, **lists})


def convert(
    source: StrPath,
    output: StrPath,
    *,
    force: bool = False,
    diffs: bool = False,
    progress: Progress | None = None,
    run: Sequence[str] = (),
    steps: int | None = None,
    torch_python: str | None = None,
    paddle_python: str | None = None,
    **options: Unpack[Options],
) -> Report:
    """Convert a file or a folder into `output`. Hand edits there are kept or merged, unless `force` is set.

    For native output, `run` is a command such as ["train.py", "--epochs", "1"] to learn from and to verify with.
    """
    from .output.separate import SeparateOutput

    options = _checked(options)
    origin, root, file_name = existing(source), Path(os.path.realpath(output)), ""
    if origin.is_file():
        names_file = root.is_file() or (root.suffix == origin.suffix != "" and not root.is_dir())
        root, file_name = (root.parent, root.name) if names_file else (root, Path(source).name)
    if (root / file_name).exists() and (root / file_name).samefile(origin):
        raise CannotStart(f"{output} is the source itself; name another output, or use --in-place")
    if root.exists() and not root.is_dir():
        raise CannotStart(f"{output} is not a folder")

    def read(facts: Facts) -> Project:
        return Project.around([origin], options, facts) if file_name else Project.at(origin, options, root, facts)

    def write(facts: Facts) -> Report:
        return SeparateOutput(read(facts), origin, root, file_name, force).write(diffs, progress)

    if not run:
        return write(Facts.read(root))
    from .native import convert_with_run
    from .verify.api import Original

    if file_name or not (project := read(Facts())).settings.native:
        raise CannotStart("a run serves only native output of a folder; give --native and the project's folder")
    with Original(project, root, run, steps, torch_python, paddle_python) as original:
        return convert_with_run(project.root, original, write)


def _around(paths: StrPath | Sequence[StrPath], options: Options) -> Project:
    found = [existing(path) for path in ([paths] if isinstance(paths, (str, os.PathLike)) else paths)]
    if not found:
        raise CannotStart("name at least one file or folder")
    return Project.around(found, _checked(options))


def convert_in_place(
    paths: StrPath | Sequence[StrPath],
    *,
    force: bool = False,
    diffs: bool = False,
    progress: Progress | None = None,
    **options: Unpack[Options],
) -> Report:
    """Convert files where they are. Without `force`, each file that would change must be in git's index."""
    from .output.in_place import write_in_place

    return write_in_place(_around(paths, options), force, diffs, progress)


def diff(paths: StrPath | Sequence[StrPath], **options: Unpack[Options]) -> Report:
    """Write nothing; each file of the report holds its unified diff."""
    project = _around(paths, options)
    files = [result for result, _, _ in convert_files(project, project.paths, with_diff=True)]
    return Report(files=files, is_native=project.settings.native, notes=project.native_notes)


def check(paths: StrPath | Sequence[StrPath], **options: Unpack[Options]) -> Report:
    """Write nothing; find uses that cannot be converted, marks left over and unreadable files.

    Findings name their files relative to the working directory.
    """
    project = _around(paths, options)
    files = [result for result, _, _ in convert_files(project, project.paths)]
    report = Report(files=files, is_native=project.settings.native)
    for file in report.files:
        path = os.path.relpath(project.tree.files[file.path])
        file.findings = [finding._replace(path=path) for finding in file.findings if finding.code != TORCH_LEFT]
    return report

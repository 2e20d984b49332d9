"""Giving the conversion the files that the original started from."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from ..output.folder import identity
from ..output.manifest import read_entries
from ..project.project import Project


def _missing(project: Project, output: Path) -> Iterator[str]:
    """Data that OUT lacks; a folder that holds no Python counts as one."""
    tree = project.tree
    with_code = {str(folder) for file in project.python_files for folder in Path(file).parents}
    for path in (*tree.folders, *tree.files, *tree.links, *[".git"] * (".git" in tree.skipped)):
        parent = os.path.dirname(path)
        is_outermost = (parent or ".") in with_code or (output / parent).is_dir()
        is_data = path not in with_code and path not in project.python_files
        if is_data and is_outermost and not os.path.lexists(output / path):
            yield path


def _outdated(project: Project, output: Path) -> Iterator[str]:
    """Copies that nobody edited, of files that have changed since."""
    for path, entry in read_entries(output).items():
        source = project.tree.files.get(path)
        was_converted = path in project.python_files or entry.get("result", {}).get("changed")
        if source and not was_converted and os.path.lexists(copy := output / path):
            is_newer = os.stat(source).st_ctime_ns > os.lstat(copy).st_ctime_ns
            if is_newer and identity(source) != entry["written"] == identity(str(copy)):
                yield path


def replacements(project: Project, output: Path, written: Iterable[str]) -> dict[Path, Path | None]:
    """For paths of OUT: the file of SRC that stands there during the run, or None for no file.

    What the original writes, such as a checkpoint to resume from, may be left in either tree by an earlier run.
    """
    source, missing = project.root, set(_missing(project, output))
    found: dict[Path, Path | None] = {output / path: source / path for path in (*missing, *_outdated(project, output))}
    for path in written:
        is_file = (output / path).is_file() and not (output / path).is_symlink()
        if (
            is_file
            and path not in project.python_files
            and identity(str(output / path)) != identity(str(source / path))
        ):
            found[output / path] = source / path if (source / path).is_file() else None
    return found

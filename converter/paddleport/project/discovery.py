"""Listing a project's files."""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from paddleport_mappings.libraries import RUNTIME

STATE_FOLDER = ".paddleport"

_SKIPPED_NAMES = {
    **dict.fromkeys((".git", ".hg", ".svn"), "version control"),
    **dict.fromkeys(("__pycache__", ".mypy_cache", ".pytest_cache", ".ruff_cache", ".hypothesis"), "a cache"),
    **dict.fromkeys((".ipynb_checkpoints", ".tox", ".nox", ".eggs"), "a cache"),
    STATE_FOLDER: "paddleport's records",
}
_SKIPPED_CONTENTS = {
    "pyvenv.cfg": "a virtual environment",
    "conda-meta": "a virtual environment",
    "CACHEDIR.TAG": "a cache",
    STATE_FOLDER: "an earlier output",
}


@dataclass
class Tree:
    """Keys are POSIX paths relative to the root."""

    files: dict[str, str] = field(default_factory=dict)
    links: dict[str, str] = field(default_factory=dict)
    folders: dict[str, str] = field(default_factory=dict)
    skipped: dict[str, str] = field(default_factory=dict)
    unreadable: dict[str, str] = field(default_factory=dict)

    def add(self, folder: Path, prefix: str = "", enter: Callable[[str], bool] = lambda path: True) -> None:
        pending = [(str(folder), prefix)]
        while pending:
            path, relative = pending.pop()
            try:
                entries = {entry.name: entry for entry in os.scandir(path)}
            except OSError as error:
                self.unreadable[relative.rstrip("/") or "."] = error.strerror or str(error)
                continue
            if relative != prefix:
                if found := entries.keys() & _SKIPPED_CONTENTS.keys():
                    self.skipped[relative[:-1]] = _SKIPPED_CONTENTS[min(found)]
                    continue
                self.folders[relative[:-1]] = path
            for name, entry in sorted(entries.items()):
                if name in _SKIPPED_NAMES:
                    self.skipped[relative + name] = _SKIPPED_NAMES[name]
                elif entry.is_symlink():
                    self.links[relative + name] = entry.path
                elif entry.is_file():
                    self.files[relative + name] = entry.path
                elif not entry.is_dir():
                    self.skipped[relative + name] = "not a regular file"
                elif name != RUNTIME and enter(entry.path):
                    pending.append((entry.path, f"{relative}{name}/"))


def is_package(folder: str | Path) -> bool:
    return os.path.isfile(os.path.join(folder, "__init__.py"))


def is_project_root(folder: Path) -> bool:
    return any((folder / marker).exists() for marker in (".git", "pyproject.toml", STATE_FOLDER))


def project_root(folder: Path) -> Path:
    """The nearest folder that holds a repository or a pyproject.toml; failing that, the top of the package."""
    for candidate in (folder, *folder.parents):
        if is_project_root(candidate):
            return candidate
    while is_package(folder) and is_package(folder.parent):
        folder = folder.parent
    return folder

"""The output's one copy of the runtime, and the small files by which every folder finds it."""

from __future__ import annotations

import importlib.util
import json
import posixpath
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path

from paddleport_mappings.libraries import HELPERS, RUNTIME

from ..formats.python import PACKAGE_LOCATOR
from ..project.discovery import Tree
from ..results import FileResult

# The NumPy engine's folder in the runtime. It serves `verify`, and is no part of an output.
ENGINE = "_engine"

_LOCATOR = '''\
"""Written by paddleport: finds the runtime and the converted libraries from this folder."""

import importlib.machinery
import importlib.util
import pathlib
import sys

NAMES = {names}
FOLDERS = [str(pathlib.Path(__file__).resolve().parents[{depth}])]


class Finder:
    @staticmethod
    def find_spec(name, path=None, target=None):
        return importlib.machinery.PathFinder.find_spec(name, FOLDERS) if name in NAMES else None

    @staticmethod
    def find_distributions(context):
        return importlib.machinery.PathFinder.find_distributions(type(context)(name=context.name, path=FOLDERS))


sys.meta_path.insert(0, Finder)
if spec := Finder.find_spec(__name__):
    sys.modules[__name__] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules[__name__])
'''


def _locator(names: Sequence[str], depth: int) -> bytes:
    return _LOCATOR.format(names=json.dumps(list(names)), depth=depth).encode()


def runtime_folder() -> Path:
    spec = importlib.util.find_spec(RUNTIME)
    assert spec and spec.origin
    return Path(spec.origin).parent


def runtime_files() -> dict[str, str]:
    tree, engine = Tree(), str(runtime_folder() / ENGINE)
    tree.add(runtime_folder(), f"{RUNTIME}/", enter=lambda path: path != engine)
    return tree.files


def _import_roots(results: Iterable[FileResult], files: Iterable[str]) -> set[str]:
    """The sub-folders that may be on `sys.path`: those that hold a script, and those that are not packages."""
    packages = {posixpath.dirname(path) for path in files if posixpath.basename(path) == "__init__.py"}
    roots = set()
    for result in results:
        folder = posixpath.dirname(result.path)
        if result.is_script and not result.path.endswith("__init__.py"):
            roots.add(folder)
        while folder and (result.imports_runtime or result.helpers):
            roots |= {folder} - packages
            folder = posixpath.dirname(folder)
    return roots - {""}


def locators(
    results: Sequence[FileResult],
    files: Collection[str],
    libraries: Sequence[str],
    copy_runtime: bool,
    is_package: bool,
) -> Iterator[tuple[str, bytes]]:
    """The files by which converted ones find the runtime's copy and the converted libraries."""
    names = [RUNTIME] * copy_runtime + [HELPERS] * any(each.helpers for each in results) + list(libraries)
    if is_package and names:
        yield f"{PACKAGE_LOCATOR}.py", _locator(names, 0)
    own = [result for result in results if result.path.partition("/")[0] not in libraries]
    for folder in sorted(_import_roots(own, files)):
        # A module of the project's own in this folder comes before a library, as it did before.
        found = [name for name in names if name not in libraries or not _has_module(files, f"{folder}/{name}")]
        for name in found:
            yield f"{folder}/{name}.py", _locator(found, folder.count("/") + 1)


def _has_module(files: Collection[str], place: str) -> bool:
    return f"{place}.py" in files or f"{place}/__init__.py" in files

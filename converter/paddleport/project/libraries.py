"""Installed torch libraries that are converted along with the project: choosing them, and listing their files."""

from __future__ import annotations

import functools
import importlib.metadata
import importlib.util
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from paddleport_mappings.libraries import ALSO_CONVERTED, COMPILED, NEED_TORCH, RUNTIME, SUPPLIED

from ..errors import CannotStart
from .discovery import Tree
from .installed import needs_torch

AUTO = "auto"

_COMPILED_MODULE = re.compile(r"\.(so(\.\d+)*|pyd|dylib|dll)$")
_LINKS_TORCH = re.compile(rb"lib(?:torch|c10)[._]|(?:torch_\w+|c10)\.dll")
_INSTALLER_RECORDS = ("INSTALLER", "REQUESTED", "direct_url.json")
# Also finds examples in docstrings, and imports in a notebook's JSON. They cost at most one library too many.
_IMPORT = re.compile(rb'\n[ \t"]*(?:from[ \t]+(\w+)[\w.]*[ \t]+import|import[ \t]+([\w., \t]+))')
_NEVER = {"torch", "torchvision", "torchgen", "functorch", "paddle", "paddleport", "paddleport_mappings", RUNTIME}


class Library(NamedTuple):
    name: str  # as it is imported
    distributions: list[importlib.metadata.Distribution]
    # The compiled modules that the output leaves out.
    compiled: list[str]


def add_libraries(tree: Tree, requested: Sequence[str], own_code: Iterable[str]) -> list[Library]:
    """Add the requested libraries to the tree, and each installed torch library that they import in turn."""
    pending = [name for each in requested if each != AUTO for name in _import_names(each)]
    if AUTO in requested:
        own_code = list(own_code)
        own = {part.removesuffix(".py") for path in own_code for part in path.split("/") if _is_top(tree, path, part)}
        pending += filter(_is_followed, sorted(_imported_by(tree.files[path] for path in own_code) - own))
    libraries: dict[str, Library] = {}
    for name in pending:
        if name not in libraries:
            libraries[name] = _add_library(tree, name)
            imported = _imported_by(file for path, file in _files_of(tree, name).items() if path.endswith(".py"))
            pending += [each for each in sorted(imported) if _is_followed(each) and not _is_in(tree, each)]
    return list(libraries.values())


def _is_top(tree: Tree, path: str, part: str) -> bool:
    """Whether an import could start with this part of the path: the folder above it is no package."""
    above = f"/{path}/".partition(f"/{part}/")[0].lstrip("/")
    return not above or f"{above}/__init__.py" not in tree.files


def _is_in(tree: Tree, name: str) -> bool:
    return f"{name}/__init__.py" in tree.files or f"{name}.py" in tree.files


def _files_of(tree: Tree, name: str) -> dict[str, str]:
    return {path: file for path, file in tree.files.items() if path.startswith(f"{name}/") or path == f"{name}.py"}


def _imported_by(files: Iterable[str]) -> set[str]:
    found = {each for file in files for each in _IMPORT.findall(b"\n" + Path(file).read_bytes())}
    names = (name for source, listed in found for name in (source or listed).decode().split(","))
    return {word[0] for name in names if (word := re.search(r"\w+", name))}


@functools.cache
def _providers() -> dict[str, list[str]]:
    return dict(importlib.metadata.packages_distributions())


def _distributions(name: str) -> list[importlib.metadata.Distribution]:
    found = (importlib.metadata.distributions(name=each) for each in dict.fromkeys(_providers().get(name, [name])))
    return [first for each in found if (first := next(iter(each), None))]


def _is_installed(name: str) -> bool:
    spec = importlib.util.find_spec(name) if name.isidentifier() and name != "__main__" else None
    return spec is not None and bool(spec.submodule_search_locations or spec.has_location)


def _import_names(requested: str) -> list[str]:
    """`--with` takes the name that is imported or the name that pip knows."""
    name = requested.replace("-", "_")
    if name in ("torch", "torchvision"):
        raise CannotStart(f"--with {requested}: the runtime already stands in for it")
    if name in SUPPLIED:
        return []
    if _is_installed(name):
        return [name]
    wanted = canonicalize_name(requested)
    names = [name for name, providers in _providers().items() if wanted in map(canonicalize_name, providers)]
    if not (names := [name for name in names if _is_installed(name) and _is_followed(name)]):
        raise CannotStart(
            f"--with {requested}: no such package is installed beside paddleport or on PYTHONPATH; "
            f"`pip install --no-deps {requested}` installs it without torch"
        )
    return names


@functools.cache
def _is_followed(name: str) -> bool:
    """Whether an import of this name is reason to convert it."""
    if name in _NEVER or name in SUPPLIED or name in COMPILED or not _is_installed(name):
        return False
    if name in NEED_TORCH or name in ALSO_CONVERTED or needs_torch(name):
        return True
    return name in _providers() and any(_may_import_torch(name, each) for each in _distributions(name))


def _may_import_torch(name: str, distribution: importlib.metadata.Distribution) -> bool:
    """A library that imports torch only where it needs it names torch among its requirements, or those of an extra."""
    if not (asked := [each for each in distribution.requires or () if re.match(r"(?i)torch(?![\w.-])", each)]):
        return False
    files = [str(each.locate()) for each in distribution.files or () if each.parts[0] == name]
    if all(Requirement(each).marker for each in asked) and any(map(_COMPILED_MODULE.search, files)):
        return False  # without its compiled modules it would lose more than it gains
    return "torch" in _imported_by(file for file in files if file.endswith(".py") and Path(file).exists())


def _is_left_out(tree: Tree, path: str) -> bool:
    """A compiled module that would load torch, or that would hide its own converted source."""
    if not _COMPILED_MODULE.search(path):
        return False
    has_source = re.sub(r"\.[^/]*$", ".py", path) in tree.files
    return has_source or bool(_LINKS_TORCH.search(Path(tree.files[path]).read_bytes()))


def _add_library(tree: Tree, name: str) -> Library:
    """Add its files and its metadata to the tree, without importing it."""
    spec, distributions = importlib.util.find_spec(name), _distributions(name)
    assert spec
    if _is_in(tree, name):
        return Library(name, distributions, [])
    own = set(tree.files)
    for folder in spec.submodule_search_locations or ():
        tree.add(Path(folder), f"{name}/")
    if not spec.submodule_search_locations:
        tree.files[Path(str(spec.origin)).name] = str(spec.origin)
    compiled = sorted(path for path in tree.files.keys() - own if _is_left_out(tree, path))
    for path in compiled:
        del tree.files[path]
    if not _files_of(tree, name):
        raise CannotStart(f"--with {name}: it is all compiled, and only Python can be converted")
    for file in (file for distribution in distributions for file in distribution.files or ()):
        is_metadata = file.parts[0].endswith(".dist-info") and file.name not in _INSTALLER_RECORDS
        if is_metadata and Path(str(file.locate())).is_file():
            tree.files.setdefault(file.as_posix(), str(file.locate()))
    return Library(name, distributions, compiled)

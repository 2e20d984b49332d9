"""Installed torch libraries that are converted along with the project."""

from __future__ import annotations

import importlib.metadata
import importlib.util
import re
from pathlib import Path

from paddleport_mappings.libraries import SUPPLIED

from ..errors import CannotStart
from .discovery import Tree

_LICENCE = re.compile(r"(LICEN[CS]E|COPYING|NOTICE|AUTHORS)", re.IGNORECASE)


def is_supplied(requested: str) -> bool:
    """A library that the runtime stands in for needs no copy. Asking for torch itself is a misunderstanding."""
    return requested.replace("-", "_") in SUPPLIED and not requested.startswith("torch")


def add_library(tree: Tree, requested: str) -> str:
    """Add the library's files and licences to the tree without importing it. Returns its import name."""
    name = requested.replace("-", "_")
    if name in ("torch", "torchvision"):
        raise CannotStart(f"--with {requested}: the runtime already stands in for it")
    spec = importlib.util.find_spec(name) if name.isidentifier() else None
    if spec is None or not (spec.submodule_search_locations or spec.has_location):
        raise CannotStart(
            f"--with {requested}: no such package is installed beside paddleport or on PYTHONPATH; "
            f"`pip install --no-deps {requested}` installs it without torch"
        )
    if name in tree.folders or f"{name}.py" in tree.files:
        return name
    if spec.submodule_search_locations:
        for folder in spec.submodule_search_locations:
            tree.add(Path(folder), f"{name}/")
    else:
        tree.files[Path(str(spec.origin)).name] = str(spec.origin)
    for path in tree.files:
        if path.startswith((f"{name}/", f"{name}.")) and path.endswith((".so", ".pyd")):
            raise CannotStart(f"--with {requested}: {path} is compiled, and only pure Python can be converted")

    home = name if spec.submodule_search_locations else f"{name}-licences"
    for distribution in importlib.metadata.packages_distributions().get(name, [name]):
        for found in importlib.metadata.distributions(name=distribution):
            for file in found.files or ():
                if file.parts[0].endswith("-info") and (_LICENCE.match(file.name) or "licenses" in file.parts):
                    tree.files.setdefault("/".join((home, *file.parts[1:])), str(file.locate()))
    return name

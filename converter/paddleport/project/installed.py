"""Whether an installed library needs torch, read from its source without importing it."""

from __future__ import annotations

import ast
import functools
import importlib.util
import os
import re

from ..source.parsing import parse
from ..source.result import UnreadableSource
from ..source.scopes import imported_name

# Only an import in the first column is sure to run.
_IMPORT = re.compile(r"\n(?:import|from)[ \t]+([\w.]+)(?:[ \t]+import[ \t(]+([\w, ]*))?")
# A library that runs on torch shows it within a few modules; this spares reading all of one that does not.
_MODULES_READ = 30


@functools.cache
def needs_torch(module: str) -> bool:
    """Whether importing the module is sure to import torch."""
    files = [_file_of(module)]
    for file in filter(None, files):
        imports_torch, siblings = _read(file, module.partition(".")[0])
        if imports_torch:
            return True
        if len(files) < _MODULES_READ:
            files += [each for each in siblings if each not in files]
    return False


@functools.cache
def _read(file: str, package: str) -> tuple[bool, list[str]]:
    """Whether a file imports torch, and the files of its own package that it imports."""
    with open(file, encoding="utf-8-sig", errors="replace") as opened:
        text = opened.read()
    imports = _IMPORT.findall(f"\n{text}")
    siblings: list[str] = []
    for name, members in imports[:_MODULES_READ]:
        if name.partition(".")[0] in ("", package):
            level = len(name) - len(name.lstrip("."))
            folder = os.path.join(os.path.dirname(file), *[os.pardir] * (level - 1))
            names = (name, *(f"{name}.{each}" for each in re.findall(r"\w+", members)))
            siblings += filter(None, (_at(folder, each) if level else _file_of(each) for each in names))
    return any(name.partition(".")[0] == "torch" for name, _ in imports) and _imports_torch(text), siblings


def _imports_torch(text: str) -> bool:
    """The pattern also finds examples in docstrings."""
    try:
        imports = [each for each in parse(text).body if isinstance(each, (ast.Import, ast.ImportFrom))]
    except UnreadableSource:
        return False
    return any(imported_name(each, alias).partition(".")[0] == "torch" for each in imports for alias in each.names)


@functools.cache
def _folders_of(package: str) -> list[str]:
    spec = importlib.util.find_spec(package)
    return list(map(os.path.dirname, spec.submodule_search_locations or [spec.origin or ""])) if spec else []


def _file_of(module: str) -> str:
    return next(filter(None, (_at(folder, module) for folder in _folders_of(module.partition(".")[0]))), "")


def _at(folder: str, module: str) -> str:
    place = os.path.normpath(os.path.join(folder, *module.split(".")))
    return next(filter(os.path.isfile, (os.path.join(place, "__init__.py"), f"{place}.py")), "")

"""Whether an installed library needs torch, read from its source without importing it."""

from __future__ import annotations

import ast
import functools
import importlib.util
import re
from pathlib import Path

from ..source.parsing import parse
from ..source.result import UnreadableSource
from ..source.scopes import imported_name

# Only an import in the first column is sure to run.
_IMPORT = re.compile(r"^(?:import|from)[ \t]+([\w.]+)(?:[ \t]+import[ \t(]+([\w, ]*))?", re.MULTILINE)
# A library that runs on torch shows it within a few modules; this spares reading all of one that does not.
_MODULES_READ = 30


@functools.cache
def needs_torch(module: str) -> bool:
    """Whether importing the module is sure to import torch."""
    root = module.partition(".")[0]
    files = [_file_of(module)]
    for file in filter(None, files):
        text = file.read_text("utf-8-sig", "replace")
        for name, members in _IMPORT.findall(text):
            if name.partition(".")[0] == "torch" and _imports_torch(text):
                return True
            if name.partition(".")[0] in ("", root) and len(files) < _MODULES_READ:
                level = len(name) - len(name.lstrip("."))
                names = (name, *(f"{name}.{each}" for each in re.findall(r"\w+", members)))
                found = (_at(file.parents[level - 1], each) if level else _file_of(each) for each in names)
                files += [each for each in found if each and each not in files]
    return False


def _imports_torch(text: str) -> bool:
    """The pattern also finds examples in docstrings."""
    try:
        imports = [each for each in parse(text).body if isinstance(each, (ast.Import, ast.ImportFrom))]
    except UnreadableSource:
        return False
    return any(imported_name(each, alias).partition(".")[0] == "torch" for each in imports for alias in each.names)


def _file_of(module: str) -> Path | None:
    root = module.partition(".")[0]
    spec = importlib.util.find_spec(root)
    places = (spec.submodule_search_locations or [spec.origin or ""]) if spec else []
    return next(filter(None, (_at(Path(place).parent, module) for place in places)), None)


def _at(folder: Path, module: str) -> Path | None:
    place = folder.joinpath(*module.split("."))
    return next((file for file in (place / "__init__.py", Path(f"{place}.py")) if file.is_file()), None)

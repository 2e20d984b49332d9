"""Putting together `paddleport_helpers.py` from the definitions that an output uses."""

from __future__ import annotations

import ast
import functools
import importlib.util
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from paddleport_mappings.libraries import HELPERS, RUNTIME

FILE = f"{HELPERS}.py"
_HEADER = '"""What this project needs and Paddle lacks. paddleport wrote it, and it is yours to edit."""\n'
# Modules of the runtime that import nothing from it, and serve as helpers too.
_OF_THE_RUNTIME = ("_core/errors.py", "torch_version.py")
_THIRD_PARTY = ("numpy", "paddle")
_FOR_ANY_OBJECT = ("where_method", "plus")


class Helper(NamedTuple):
    text: str
    node: ast.stmt
    # The other definitions and the imported names that it reads.
    needs: frozenset[str]

    @property
    def takes_any_object(self) -> bool:
        decorators = {getattr(each, "id", "") for each in getattr(self.node, "decorator_list", ())}
        return "_method" in decorators or getattr(self.node, "name", "") in _FOR_ANY_OBJECT

    def _parameters(self) -> ast.arguments | None:
        """None where they are those of one of Paddle's classes."""
        if not isinstance(self.node, ast.ClassDef):
            return getattr(self.node, "args", None)
        own = (each.args for each in self.node.body if isinstance(each, ast.FunctionDef) and each.name == "__init__")
        base = library().get(getattr(self.node.bases[0], "id", "")) if self.node.bases else None
        return next(own, None) or (base._parameters() if base else None)

    def takes(self, keywords: Sequence[str | None], positional: int) -> bool:
        if (parameters := self._parameters()) is None:
            return True
        names = {each.arg for each in (*parameters.args, *parameters.kwonlyargs)} | {None}
        has_room = parameters.vararg or positional + isinstance(self.node, ast.ClassDef) <= len(parameters.args)
        return bool(has_room and (parameters.kwarg or names.issuperset(keywords)))


@functools.cache
def _sources() -> list[tuple[list[str], ast.Module]]:
    spec = importlib.util.find_spec("paddleport_helper_modules")
    assert spec and spec.origin
    folder = Path(spec.origin).parent
    paths = [*sorted(folder.glob("*.py")), *(folder.with_name(RUNTIME) / each for each in _OF_THE_RUNTIME)]
    texts = (path.read_text(encoding="utf-8") for path in paths)
    return [(text.splitlines(keepends=True), ast.parse(text)) for text in texts]


def _global_names(node: ast.stmt) -> frozenset[str]:
    """Those that it reads. A function's own variables may hide one."""
    if isinstance(node, ast.ClassDef):
        return frozenset().union(*map(_global_names, (*node.decorator_list, *node.bases, *node.body)))  # type: ignore[arg-type]
    names = [each for each in ast.walk(node) if isinstance(each, ast.Name)]
    own = {each.id for each in names if isinstance(each.ctx, ast.Store)}
    own |= {each.arg for each in ast.walk(node) if isinstance(each, ast.arg)}
    return frozenset(each.id for each in names) - own


@functools.cache
def library() -> dict[str, Helper]:
    found = {}
    for lines, module in _sources():
        for node in module.body:
            target = node.targets[0] if isinstance(node, ast.Assign) else getattr(node, "target", None)
            if (name := getattr(node, "name", None) or getattr(target, "id", None)) and name != "__all__":
                first = min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))
                found[name] = Helper("".join(lines[first - 1 : node.end_lineno]), node, _global_names(node))
    return found


@functools.cache
def _imports() -> dict[str, tuple[str, str]]:
    """For each imported name: the module that it is taken from, or "", and how the statement writes it."""
    found: dict[str, tuple[str, str]] = {}
    for node in (node for _, module in _sources() for node in module.body):
        if isinstance(node, (ast.Import, ast.ImportFrom)) and not getattr(node, "level", 0):
            found |= {each.asname or each.name: (getattr(node, "module", ""), ast.unparse(each)) for each in node.names}
    return found


def _with_needs(name: str, seen: set[str]) -> Iterator[str]:
    if name in library() and name not in seen:
        seen.add(name)
        for need in sorted(library()[name].needs):
            yield from _with_needs(need, seen)
        yield name


def _import_lines(names: Iterable[str]) -> str:
    needed = sorted(_imports()[name] for name in set(names) & _imports().keys())
    groups = []
    for is_third_party in (False, True):
        own = [each for each in needed if (each[0] or each[1]).startswith(_THIRD_PARTY) == is_third_party]
        lines = [f"import {written}\n" for module, written in own if not module]
        for module in dict.fromkeys(module for module, _ in own if module):
            lines.append(f"from {module} import {', '.join(written for each, written in own if each == module)}\n")
        groups += ["".join(lines)] * bool(lines)
    return "\n".join(groups)


def helpers_text(names: Iterable[str], existing: str = "") -> str:
    """A file that defines these names. What an `existing` one has stays as it is."""
    present = set(re.findall(r"^(?:def |class )?(\w+)(?: =|\(|:)", existing, re.MULTILINE))
    added = [each for name in sorted(names) for each in _with_needs(name, present)]
    if not added:
        return existing
    needs = {need for name in added for need in library()[name].needs}
    imported = {
        name for name in _imports() if re.search(rf"^(?:import|from) .*\b{name}\b(?!\.| import)", existing, re.M)
    }
    start = re.search(r"^(?:import|from) ", existing, re.MULTILINE)
    head, tail = (existing[: start.start()], existing[start.start() :]) if start else (existing or _HEADER + "\n", "")
    return "\n\n".join([head + _import_lines(needs - imported) + tail, *(library()[name].text for name in added)])


def helpers_used(text: str) -> list[str]:
    local = re.findall(rf"import {HELPERS}(?: as (\w+))?", text)
    return sorted(
        {name for each in local for name in re.findall(rf"\b{each or HELPERS}\.(\w+)", text)} & library().keys()
    )

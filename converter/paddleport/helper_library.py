"""The definitions that can stand in `paddleport_helpers.py`, read from the modules that hold them."""

from __future__ import annotations

import ast
import functools
import importlib.util
import json
import re
import textwrap
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from paddleport_mappings.libraries import RUNTIME

# Modules of the runtime that serve as helpers too. A helper of the same name takes the place of a definition in them.
_OF_THE_RUNTIME = ("_core/errors.py", "torch_version.py", "optim/lr_scheduler/_[!_]*.py", "utils/tensorboard/*[!_].py")
# A fact that the runtime reads from a file, and that a helper has written out.
_PUBLISHED = re.compile(r'table\("datasets"\)\["(\w+)"\]\["(\w+)"\]')
_FOR_ANY_OBJECT = ("where_method", "plus", "to", "cast", "cpu", "cuda")
_THIRD_PARTY = ("numpy", "paddle", "PIL", "tensorboard")
# Imported where they are used, since a project may run without them.
_OPTIONAL = ("PIL", "tensorboard")
# The members that Paddle or pickle use, though the project never names them.
_ALWAYS_USED = """forward backward step minimize get_lr reset_parameters _set_auxiliary_var find_class
persistent_load"""
ALWAYS_USED = frozenset(_ALWAYS_USED.split())


def _name_of(node: ast.stmt) -> str:
    target = node.targets[0] if isinstance(node, ast.Assign) else getattr(node, "target", None)
    return "" if isinstance(node, ast.AugAssign) else getattr(node, "name", "") or getattr(target, "id", "")


def _first_line(node: ast.stmt) -> int:
    return min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))


def _global_names(node: ast.AST) -> set[str]:
    """Those that it reads. A function's own variables may hide one."""
    names = [each for each in ast.walk(node) if isinstance(each, ast.Name)]
    own = {each.id for each in names if isinstance(each.ctx, ast.Store)}
    return {each.id for each in names} - own - {each.arg for each in ast.walk(node) if isinstance(each, ast.arg)}


@dataclass(frozen=True)
class _Part:
    """A definition, or the heading or one member of a class."""

    # "" for a part that always stays.
    member: str
    source: str
    nodes: tuple[ast.AST, ...]

    @functools.cached_property
    def needs(self) -> set[str]:
        return {name for node in self.nodes for name in _global_names(node)}

    @functools.cached_property
    def words(self) -> set[str]:
        """What it may ask another helper's object for."""
        inner = (each for node in self.nodes for each in ast.walk(node))
        return self.needs | {str(getattr(each, "attr", "") or getattr(each, "value", "")) for each in inner}

    @property
    def text(self) -> str:
        """With the optional imports that it needs as the first lines of its body."""
        names = {name for name in self.needs if imports().get(name, ("",))[0].startswith(_OPTIONAL)}
        if not names:
            return self.source
        (function,), lines = self.nodes, self.source.splitlines(keepends=True)
        assert isinstance(function, ast.FunctionDef)
        first = function.body[ast.get_docstring(function) is not None]
        at = len(lines) - ((function.end_lineno or 0) - first.lineno + 1)
        added = textwrap.indent(import_lines(names, optional=True), " " * first.col_offset)
        return "".join([*lines[:at], added, "\n", *lines[at:]])


@dataclass(frozen=True)
class Helper:
    node: ast.stmt
    parts: tuple[_Part, ...]

    @classmethod
    def of(cls, node: ast.stmt, lines: list[str]) -> Helper:
        if not isinstance(node, ast.ClassDef):
            return cls(node, (_Part("", "".join(lines[_first_line(node) - 1 : node.end_lineno]), (node,)),))
        at = _first_line(node.body[0]) - 1
        while lines[at - 1].lstrip().startswith("#"):
            at -= 1
        parts = [_Part("", "".join(lines[_first_line(node) - 1 : at]), (*node.decorator_list, *node.bases))]
        for each in node.body:
            name = _name_of(each)
            is_optional = not name.startswith("__") and name not in ALWAYS_USED and not isinstance(each, ast.AnnAssign)
            parts.append(_Part(name * is_optional, "".join(lines[at : each.end_lineno]), (each,)))
            at = each.end_lineno or 0
        return cls(node, tuple(parts))

    def keeping(self, is_used: Callable[[str], bool]) -> Helper:
        return Helper(self.node, tuple(each for each in self.parts if not each.member or is_used(each.member)))

    @property
    def text(self) -> str:
        head, *members = (each.text for each in self.parts)
        return head + ("".join(members).lstrip("\n") or "    pass\n" * isinstance(self.node, ast.ClassDef))

    @property
    def needs(self) -> set[str]:
        """The other definitions and the imported names that it reads."""
        return {name for each in self.parts for name in each.needs}

    @property
    def words(self) -> set[str]:
        return {word for each in self.parts for word in each.words}

    @property
    def takes_any_object(self) -> bool:
        decorators = {getattr(each, "id", "") for each in getattr(self.node, "decorator_list", ())}
        return "_method" in decorators or _name_of(self.node) in _FOR_ANY_OBJECT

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


def _as_helpers(text: str) -> str:
    """A module of the runtime, for a file that holds its neighbours too, and may define `max`, `min` or `sum`."""
    return re.sub(r"(?<![\w.])(max|min|sum)\(", r"builtins.\1(", re.sub(r"\b_(summaries|media)\.", "", text))


def _literal(value: Any) -> str:
    """For a class attribute, which linters want to be immutable."""
    if isinstance(value, dict):
        return f"types.MappingProxyType(\n        {json.dumps(value)}\n    )"
    if isinstance(value, list):
        items = (f"({json.dumps(each)[1:-1]})" if isinstance(each, list) else json.dumps(each) for each in value)
        return "(\n" + "".join(f"        {each},\n" for each in items) + "    )"
    return json.dumps(value)


@functools.cache
def _sources() -> list[tuple[list[str], ast.Module]]:
    spec = importlib.util.find_spec("paddleport_helper_modules")
    assert spec and spec.origin
    folder = Path(spec.origin).parent
    shared = (path for each in _OF_THE_RUNTIME for path in sorted(folder.with_name(RUNTIME).glob(each)))
    texts = [_as_helpers(path.read_text(encoding="utf-8")) for path in shared]
    facts = json.loads((folder.with_name(RUNTIME) / "vision/published/datasets.json").read_bytes())
    own = (path.read_text(encoding="utf-8") for path in sorted(folder.glob("*.py")))
    texts += (_PUBLISHED.sub(lambda found: _literal(facts[found[1]][found[2]]), each) for each in own)
    return [(text.splitlines(keepends=True), ast.parse(text)) for text in texts]


@functools.cache
def library() -> dict[str, Helper]:
    named = ((_name_of(node), node, lines) for lines, module in _sources() for node in module.body)
    return {name: Helper.of(node, lines) for name, node, lines in named if name not in ("", "__all__")}


@functools.cache
def imports() -> Mapping[str, tuple[str, str]]:
    """For each imported name: the module that it is taken from, or "", and how the statement writes it."""
    found: dict[str, tuple[str, str]] = {}
    for node in (node for _, module in _sources() for node in module.body):
        if isinstance(node, (ast.Import, ast.ImportFrom)) and not getattr(node, "level", 0):
            found |= {each.asname or each.name: (getattr(node, "module", ""), ast.unparse(each)) for each in node.names}
    return found


def import_lines(names: Iterable[str], optional: bool = False) -> str:
    needed = sorted(imports()[name] for name in set(names) & imports().keys())
    needed = [each for each in needed if each[0].startswith(_OPTIONAL) == optional]
    groups = []
    for is_third_party in (False, True):
        own = [each for each in needed if (each[0] or each[1]).startswith(_THIRD_PARTY) == is_third_party]
        lines = [f"import {written}\n" for module, written in own if not module]
        for module in dict.fromkeys(module for module, _ in own if module):
            lines.append(f"from {module} import {', '.join(written for each, written in own if each == module)}\n")
        groups += ["".join(lines)] * bool(lines)
    return "\n".join(groups)

"""The state of one conversion, shared by the steps that edit names, tensors and imports."""

from __future__ import annotations

import ast
import functools
import json
import re
from collections import defaultdict
from typing import Literal, NamedTuple

from paddleport_mappings.libraries import RUNTIME

from .inference import Inference
from .names import Names, Origin
from .project import ModuleContext
from .result import MARK, Outcome, Use
from .scopes import Outline, Scope, Variable, imported_name
from .text import SourceText

Package = Literal["paddle", "paddleport_rt"]
PADDLE: Package = "paddle"
RT: Package = "paddleport_rt"

_EVAL = re.compile(rb"e(?:val|xec)\(")
_DIGITS_TO_ZEROS = bytes.maketrans(b"123456789abcdefABCDEFx_", b"0" * 23)
_LOCAL_NAMES = {PADDLE: ("paddle", "pp"), RT: ("rt", RUNTIME)}


class Need(NamedTuple):
    """An edit mentions a package, which must be imported by the time that line runs."""

    package: Package
    scope: Scope
    line: int
    # The variable that the edit no longer mentions, if its import can be replaced with this one.
    instead_of: Variable | None = None


class Job:
    def __init__(self, text: SourceText, outline: Outline, context: ModuleContext) -> None:
        self.text = text
        self.outline = outline
        self.parents = outline.parents
        self.context = context
        self.names = Names(outline, context)
        self.inference = Inference(self.names)
        self.uses: list[Use] = []
        self.needs: list[Need] = []
        # Attributes that are part of a torch name, and so not a tensor's.
        self.claimed: set[ast.AST] = set()
        # Imports that a skipped line depends on.
        self.kept: set[Variable] = set()
        self.meanings: dict[Origin, str] = {}
        self._local_names: dict[Package, str] = {}

    @functools.cached_property
    def evaluates_text(self) -> bool:
        loads = (node.id for scope in self.outline.scopes for node in scope.loads)
        return bool(_EVAL.search(self.text.data)) and not {"eval", "exec"}.isdisjoint(loads)

    @functools.cached_property
    def imports_numpy(self) -> bool:
        return any(name.startswith("numpy") for name in self.names.imported.values())

    @functools.cached_property
    def may_have_huge_integers(self) -> bool:
        return b"0" * 16 in self.text.data.translate(_DIGITS_TO_ZEROS)

    @functools.cached_property
    def _imports_say_torch(self) -> bool:
        imports = [
            (imported_name(statement, alias), self.names.variable_of(alias, scope))
            for statement, scope in self.outline.imports
            for alias in statement.names
        ]
        if any(self.context.is_torch(name) and variable not in self.kept for name, variable in imports):
            return True
        roots = {name.partition(".")[0] for name, _ in imports}
        return (self.context.tensors_reach or bool(self.kept)) and not roots & {PADDLE, RT}

    @property
    def holds_torch_tensors(self) -> bool:
        """False for a file that is plain Paddle or already converted, unless someone has added torch to it."""
        return bool(self.uses) or self._imports_say_torch

    @functools.cached_property
    def meets_float64(self) -> bool:
        return any(word in self.text.data for word in (b"float64", b".double", b"DoubleTensor"))

    @functools.cached_property
    def mentions(self) -> dict[str, list[tuple[ast.Name | ast.Attribute, Scope]]]:
        """Each read of a variable and each use of an attribute, by name."""
        found: dict[str, list[tuple[ast.Name | ast.Attribute, Scope]]] = defaultdict(list)
        for scope in self.outline.scopes:
            for name in scope.loads:
                found[name.id].append((name, scope))
            for member in scope.attributes:
                found[member.attr].append((member, scope))
        return found

    def is_skipped(self, node: ast.expr | ast.stmt) -> bool:
        skipped = self.text.skipped_lines
        return bool(skipped) and (node.lineno in skipped or node.end_lineno in skipped)

    def local_name(self, package: Package) -> str:
        """A name for the package that nothing else in the file uses."""
        if package not in self._local_names:
            usual, name = _LOCAL_NAMES[package]
            if self._is_free(usual, package):
                name = usual
            while not self._is_free(name, package):
                name += "_"
            self._local_names[package] = name
        return self._local_names[package]

    def _is_free(self, name: str, package: Package) -> bool:
        variables = (scope.variables[name] for scope in self.outline.scopes if name in scope.variables)
        return all(self.names.imported.get(variable) == package for variable in variables)

    def spell(self, path: str, scope: Scope, line: int, instead_of: Variable | None = None) -> str:
        """A dotted name in Paddle or the runtime, as this file writes it."""
        root, dot, rest = path.partition(".")
        package = PADDLE if root == PADDLE else RT
        self.needs.append(Need(package, scope, line, instead_of))
        return self.local_name(package) + dot + rest

    def runtime(self, name: str, scope: Scope, node: ast.expr | ast.stmt) -> str:
        return self.spell(f"{RUNTIME}.{name}", scope, node.lineno)

    def record(self, name: str, outcome: Outcome, offset: int, reason: str = "") -> None:
        self.uses.append(Use(name, outcome, *self.text.position(offset), reason))

    def mark(self, name: str, why: str, offset: int) -> str:
        """Leave the comment, and give the call that makes the placeholder."""
        self.record(name, "marked", offset, why)
        self.text.add_mark(offset, f"# {MARK}: {name}: {why}")
        arguments = json.dumps([name, why], ensure_ascii=False)[1:-1]
        if around := self.text.token_around(offset):
            # Before Python 3.12 an f-string's expression cannot hold the string's own quotes.
            arguments = arguments.replace("'", "`").replace('"', "'" if around.startswith(b'"') else '"')
        return f"unsupported({arguments})"

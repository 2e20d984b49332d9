"""Following a name, through scopes and imports, to the dotted name that it stands for."""

from __future__ import annotations

import ast
from typing import NamedTuple

from paddleport_mappings import runtime_path
from paddleport_mappings.index import RUNTIME_NAMES, torch_name
from paddleport_mappings.libraries import SUPPLIED, library_of

from .project import PROJECT_MODULE, ModuleContext
from .scopes import Outline, Scope, Variable, imported_name


class Origin(NamedTuple):
    name: str
    # None for a name that comes through a star import or as an attribute of one of the project's modules.
    variable: Variable | None
    from_torch_star: bool = False


class Names:
    def __init__(self, outline: Outline, context: ModuleContext) -> None:
        self.outline = outline
        self.context = context
        self.star_modules: list[str] = []
        # The variables that imports bind, where they can be nothing else (but None, if the import failed).
        self.imported: dict[Variable, str] = {}
        for statement, scope in outline.imports:
            for alias in statement.names:
                if alias.name == "*":
                    self.star_modules.append(imported_name(statement, alias)[:-1])
                elif (variable := self.variable_of(alias, scope)) and (name := self._sole_import(variable)):
                    self.imported[variable] = name

    def variable_of(self, alias: ast.alias, scope: Scope) -> Variable | None:
        return scope.find(alias.asname or alias.name.partition(".")[0], alias.lineno + 1)

    def bound_by(self, alias: ast.alias) -> str:
        """The dotted name of what an alias binds: `import a.b` binds `a`."""
        statement = self.outline.parents[alias]
        if isinstance(statement, ast.Import):
            return alias.name if alias.asname else alias.name.partition(".")[0]
        written = imported_name(statement, alias)
        origin = self.context.origins.get(written, PROJECT_MODULE)
        if origin != PROJECT_MODULE:
            return origin
        # For `from .base import torch`: once `base` has been converted, its source no longer shows that it re-exports
        # torch.
        passed_on = alias.name == "torch" and written not in self.context.origins and not library_of(written)
        return (
            "torch" if passed_on and self.context.may_get_tensors and "." not in written[:-6].lstrip(".") else written
        )

    def _sole_import(self, variable: Variable) -> str:
        found = set()
        for node, _ in variable.bindings:
            if isinstance(node, ast.alias):
                found.add(self.bound_by(node))
            elif not self._only_clears(node):
                return ""
        return found.pop() if len(found) == 1 else ""

    def _only_clears(self, node: ast.AST) -> bool:
        parent = self.outline.parents[node]
        value = getattr(parent, "value", None)
        return isinstance(parent, ast.Delete) or (isinstance(value, ast.Constant) and value.value is None)

    def origin(self, name: str, scope: Scope, line: int) -> Origin | None:
        if variable := scope.find(name, line):
            return Origin(self.imported[variable], variable) if variable in self.imported else None
        for module in reversed(self.star_modules):
            found = self.context.origins.get(module + name, "")
            if not found and self.context.is_torch(module[:-1]) and library_of(module[:-1]) in SUPPLIED:
                known = torch_name(module + name)
                found = (
                    module + name if (known.starred if known else runtime_path(module + name) in RUNTIME_NAMES) else ""
                )
            if found:
                return Origin(found, None, found == module + name)
        return Origin(name, None) if name == "torch" and self.star_modules else None

    def dotted(self, node: ast.expr, scope: Scope) -> str:
        """The full name of a chain of attributes that starts at an imported name, or ""."""
        parts = []
        while isinstance(node, ast.Attribute):
            parts.append(node.attr)
            node = node.value
        origin = self.origin(node.id, scope, node.lineno) if isinstance(node, ast.Name) else None
        if not origin:
            return ""
        name = origin.name
        for part in reversed(parts):
            name = self.member(name, part)
        return name

    def member(self, name: str, part: str) -> str:
        origin = self.context.origins.get(f"{name}.{part}", PROJECT_MODULE)
        return f"{name}.{part}" if origin == PROJECT_MODULE else origin

"""The state of one conversion, shared by the steps that edit names, tensors and imports."""

from __future__ import annotations

import ast
import functools
import json
import re
from collections import defaultdict
from typing import NamedTuple

from paddleport_mappings import resolve
from paddleport_mappings.libraries import HELPERS, RUNTIME, library_of

from .inference import Inference
from .names import Names, Origin
from .project import ModuleContext
from .result import MARK, Outcome, Use
from .scopes import Outline, Scope, Variable, imported_name
from .text import SourceText

# A module that edits may name, in the order of their imports.
Package = str
PACKAGES = PADDLE, FUNCTIONAL, _, RT, LAYERS = "paddle", "paddle.nn.functional", HELPERS, RUNTIME, "paddle.nn"

_EVAL = re.compile(rb"e(?:val|xec)\(")
_DIGITS_TO_ZEROS = bytes.maketrans(b"123456789abcdefABCDEFx_", b"0" * 23)
_LOCAL_NAMES = {PADDLE: ("paddle", "pp"), RT: ("rt", RUNTIME), HELPERS: ("helpers", HELPERS)}
_SHORTHANDS = {FUNCTIONAL: "F", LAYERS: "nn"}


class Need(NamedTuple):
    """An edit mentions a package, which must be imported by the time that line runs."""

    package: Package
    scope: Scope
    line: int
    # The variable that the edit removes from this line. Its import statement can become the package's import.
    instead_of: Variable | None = None


def _has_native_rules(vision_name: str) -> bool:
    """For itself or a member. The other parts of torchvision keep their imports, now from the runtime."""
    from paddleport_mappings.native.images import RULES

    return any(f"{each}.".startswith(f"{vision_name}.") for each in RULES)


def has_open_step(node: ast.AST) -> bool:
    """Whether it is a slice, or a call of `slice`, whose step may be negative."""
    if type(node) is ast.Slice:
        return node.step is not None and type(node.step) is not ast.Constant
    is_slice = type(node) is ast.Call and getattr(node.func, "id", "") == "slice"
    return is_slice and any(type(step) is not ast.Constant for step in getattr(node, "args", ())[2:])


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
        self.kept_imports: set[Variable] = set()
        self.meanings: dict[Origin, str] = {}
        self._local_names: dict[Package, str] = dict(_SHORTHANDS)
        # In native output: the receivers of methods that have become arguments.
        self.moved_receivers: set[ast.AST] = set()
        # In native output: the first line that needs the runtime, or 0.
        self.runtime_line = 0

    @functools.cached_property
    def evaluates_text(self) -> bool:
        loads = (node.id for scope in self.outline.scopes for node in scope.loads)
        return bool(_EVAL.search(self.text.data)) and not {"eval", "exec"}.isdisjoint(loads)

    @functools.cached_property
    def imports_numpy(self) -> bool:
        return any(name.startswith("numpy") for name in self.names.imported.values())

    @functools.cached_property
    def imports_paddle(self) -> bool:
        """In such a file, a member that only Paddle's tensor has, such as `astype`, is used on purpose."""
        return any(name.partition(".")[0] in (PADDLE, RT) for name in self.names.imported.values())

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
        if any(self.context.is_torch(name) and variable not in self.kept_imports for name, variable in imports):
            return True
        roots = {name.partition(".")[0] for name, _ in imports}
        return (self.context.may_get_tensors or bool(self.kept_imports)) and not roots & {PADDLE, RT, HELPERS}

    @property
    def holds_torch_tensors(self) -> bool:
        """False for a file that is plain Paddle or already converted, unless someone has added torch to it."""
        return bool(self.uses) or self._imports_say_torch

    @functools.cached_property
    def meets_float64(self) -> bool:
        return any(word in self.text.data for word in (b"float64", b".double", b"DoubleTensor"))

    @functools.cached_property
    def makes_stepped_slices(self) -> bool:
        """Whether the file keeps, as an object, a slice whose step may be negative."""
        if b"slice(" not in self.text.data and b".s_[" not in self.text.data:
            return False
        made = [self.parents[node] for name in ("slice", "s_") for node, _ in self.mentions.get(name, ())]
        return any(has_open_step(each) for node in made for each in ast.walk(node))

    @functools.cached_property
    def defines_shape(self) -> bool:
        """Whether the file gives objects of its own a `shape` or a `size`, which may then be a list."""
        classes = (scope for scope in self.outline.scopes if scope.category == "class")
        if any("shape" in scope.variables or "size" in scope.variables for scope in classes):
            return True
        return any(isinstance(node.ctx, ast.Store) for node, _ in self.mentions.get("shape", ()))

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

    def _is_free_shorthand(self, package: Package, scope: Scope, line: int) -> bool:
        """Whether `nn` or `F` is free here: unused, or bound only by an import of torch that will be removed."""
        name = _SHORTHANDS[package]
        variables = {scope.find(name, line), self.outline.module.variables.get(name)} - {None}
        meanings = [(each, self.names.imported.get(each, "")) for each in variables if each]
        is_free = all(meaning == package or self.is_replaced(meaning, each) for each, meaning in meanings)
        return is_free and (bool(variables) or not self.names.star_modules)

    def module(self, package: Package, scope: Scope, line: int, instead_of: Variable | None = None) -> str:
        """The name by which this file reaches a module."""
        if package in _SHORTHANDS and not self._is_free_shorthand(package, scope, line):
            return self.spell(package, scope, line, instead_of)
        self.needs.append(Need(package, scope, line, instead_of))
        return self.local_name(package)

    def is_replaced(self, name: str, variable: Variable | None) -> bool:
        """Whether its import is replaced by imports of Paddle and the runtime, so that each use must be rewritten."""
        if name in ("torch", "torchvision"):
            return True
        is_native = (
            self.context.native
            and (
                library_of(name) == "torch"
                or (library_of(name) == "torchvision" and (not variable or _has_native_rules(name)))
            )
            and resolve(name).exists
            and not resolve(name).why_marked
        )
        return bool(is_native) and not (variable and (variable in self.kept_imports or self.is_still_bound(variable)))

    def may_be_evaluated(self, variable: Variable) -> bool:
        """Native output drops a name that no string mentions, so that `eval` raises if it meets it after all.

        Paddle's `nn` or `F` would take the place of torch's silently.
        """
        native, name = self.context.native, variable.name
        return self.evaluates_text and (not native or name in native.traits.evaluated_names or name in ("nn", "F"))

    def is_still_bound(self, variable: Variable) -> bool:
        """Whether an imported name has to stay: it is also assigned, is listed in `__all__`, or `eval` may need it."""
        is_only_imported = variable in self.names.imported and all(
            isinstance(n, ast.alias) for n, _ in variable.bindings
        )
        if self.may_be_evaluated(variable) or not is_only_imported:
            return True
        exported = variable.scope.variables.get("__all__")
        lists = [getattr(self.parents[node], "value", None) for node, _ in exported.bindings] if exported else []
        return any(getattr(each, "value", 0) == variable.name for names in lists for each in getattr(names, "elts", ()))

    def spell(self, path: str, scope: Scope, line: int, instead_of: Variable | None = None) -> str:
        """A dotted name in Paddle or the runtime, as this file writes it."""
        root, dot, rest = path.partition(".")
        package = (
            PADDLE if root == PADDLE else HELPERS if self.context.native and rest.startswith("unsupported(") else RT
        )
        self.needs.append(Need(package, scope, line, instead_of))
        return self.local_name(package) + dot + rest

    def runtime(self, name: str, scope: Scope, node: ast.expr | ast.stmt) -> str:
        return self.spell(f"{RUNTIME}.{name}", scope, node.lineno)

    def record(self, name: str, outcome: Outcome, offset: int, reason: str = "") -> None:
        self.uses.append(Use(name, outcome, *self.text.position(offset), reason))

    def mark(self, name: str, why: str, offset: int) -> str:
        """Add the TODO comment, and return the source text of the call that makes the placeholder."""
        self.record(name, "marked", offset, why)
        self.text.add_mark(offset, f"# {MARK}: {name}: {why}")
        arguments = json.dumps([name, why], ensure_ascii=False)[1:-1]
        if around := self.text.token_around(offset):
            # Before Python 3.12 an f-string's expression cannot hold the string's own quotes.
            arguments = arguments.replace("'", "`").replace('"', "'" if around.startswith(b'"') else '"')
        return f"unsupported({arguments})"

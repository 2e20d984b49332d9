"""Rewriting import statements, and adding the imports that the other edits need."""

from __future__ import annotations

import ast
import bisect
import re
from collections import defaultdict

from paddleport_mappings.libraries import RUNTIME

from .import_lines import Line, Statement, aliased, as_written, plan, render
from .job import LAYERS, PACKAGES, PADDLE, RT, Job, Need, Package
from .project import MAY_GET_TENSORS_COMMENT
from .scopes import Scope, Variable, bound_name, imported_name

_UNUSED_ON_PURPOSE = "  # noqa: F401 (adds torch's methods to Paddle's tensor)"
_FROM_MODULE = re.compile(rb"from[ \t]+[\w.]+(?=[ \t]+import)")


def keep_skipped_imports(job: Job) -> None:
    for statement, scope in job.outline.imports if job.text.skipped_lines else ():
        if job.is_skipped(statement):
            job.kept_imports.update(filter(None, (job.names.variable_of(alias, scope) for alias in statement.names)))


class ImportEditor:
    def __init__(self, job: Job, cell_starts: list[int]) -> None:
        self._job = job
        self._text = job.text
        self._cell_starts = cell_starts
        self._statements = job.outline.imports
        # For each statement that changes: what each alias becomes, where None means that it stays.
        self._planned: dict[Statement, list[list[Line] | None]] = {}
        self._provides: dict[Statement, set[Package]] = defaultdict(set)
        self._replacing: dict[Variable, list[Statement]] = defaultdict(list)
        # Functions that use a package imported outside them. Importing it again inside would make the name local.
        self._uses_outer_import: set[tuple[Scope, Package]] = set()
        self._at_top: dict[Package, int] = {}
        self._anchors: dict[Scope, list[Statement]] = defaultdict(list)
        self._emptied: set[Statement] = set()
        self._runtime_is_named = True

    def edit(self) -> None:
        for statement, scope in self._statements:
            self._plan(statement, scope)
        earliest = {need._replace(line=0): need for need in sorted(self._job.needs, key=lambda need: -need.line)}
        for need in earliest.values():
            self._satisfy(need)
        self._ensure_runtime()
        self._load_runtime_first()
        self._write()

    def _plan(self, statement: Statement, scope: Scope) -> None:
        planned = [plan(self._job, statement, alias, scope) for alias in statement.names]
        for alias, lines in zip(statement.names, planned):
            if lines is not None:
                self._planned[statement] = planned
                variable = self._job.names.variable_of(alias, scope)
                if variable and variable.scope is scope and scope.category != "class":
                    self._replacing[variable].append(statement)
        if self._is_unconditional(statement, scope) and (
            statement in self._planned or self._already_imports(statement)
        ):
            self._anchors[scope].append(statement)

    def _write(self) -> None:
        provided: set[tuple[Scope, Package, int]] = set()
        for statement, scope in self._statements:
            cell = self._cell_start(statement.lineno)
            packages = [
                package
                for package in sorted(self._provides.get(statement, ()), key=self._place)
                if (scope, package, cell) not in provided and (scope, package) not in self._uses_outer_import
            ]
            if self._is_unconditional(statement, scope):
                provided |= {(scope, package, cell) for package in (*packages, *self._already_imports(statement))}
            if statement in self._planned:
                self._rewrite(statement, packages)
        if self._at_top:
            lines = render([self._package_line(package) for package in sorted(self._at_top, key=self._place)])
            self._insert_at_top(lines, min(self._at_top.values()))

    def _place(self, package: Package) -> int:
        """The runtime prepares Paddle's start, so exact output imports it first."""
        return -1 if package == RT and not self._job.context.native else PACKAGES.index(package)

    def _has_no_torch_import(self) -> bool:
        return not (self._planned or self._job.claimed or self._job.kept_imports or PADDLE in self._at_top)

    def _is_unconditional(self, statement: Statement, scope: Scope) -> bool:
        return self._job.parents[statement] is scope.node and scope.category != "class"

    def _already_imports(self, statement: Statement) -> list[Package]:
        pairs = [(imported_name(statement, alias), bound_name(alias)) for alias in statement.names]
        return [package for package, local in pairs if package in PACKAGES and local == self._job.local_name(package)]

    def _satisfy(self, need: Need) -> None:
        variable = need.instead_of
        if variable and len(self._replacing[variable]) == sum(isinstance(at, ast.alias) for at, _ in variable.bindings):
            for statement in self._replacing[variable]:
                self._provides[statement].add(need.package)
            inner: Scope | None = need.scope
            while inner and inner is not variable.scope:  # an import of their own would hide this one
                self._uses_outer_import.add((inner, need.package))
                inner = inner.parent
            return
        scope: Scope | None = need.scope
        while scope:
            if anchor := self._anchor(scope, need):
                self._provides[anchor] |= set() if need.package in self._already_imports(anchor) else {need.package}
                return
            self._uses_outer_import |= {(scope, need.package)} if scope.parent else set()
            scope = scope.parent
        self._at_top[need.package] = min(need.line, self._at_top.get(need.package, need.line))

    def _anchor(self, scope: Scope, need: Need) -> Statement | None:
        """An earlier import that always runs, and that already imports the package or is being rewritten anyway."""
        earlier = [each for each in self._anchors.get(scope, ()) if each.lineno <= need.line]
        having = (each for each in earlier if need.package in self._already_imports(each))
        return next(having, None) or next((each for each in earlier if each in self._planned), None)

    def _ensure_runtime(self) -> None:
        """The runtime adds to Paddle's tensor, so a converted file imports it even if it names nothing from it."""
        if self._job.context.native and not self._job.runtime_line:
            return
        if RT in self._at_top or any(name.startswith(RUNTIME) for name in self._job.names.imported.values()):
            return
        loading = [
            (statement, scope)
            for statement, scope in self._statements
            if RT in self._provides.get(statement, ())
            or any(
                (line.source or line.text).startswith(RUNTIME)
                for lines in self._planned.get(statement, ())
                for line in lines or ()
            )
        ]
        if any(scope.parent is None and self._is_unconditional(statement, scope) for statement, scope in loading):
            return
        self._runtime_is_named = any(need.package == RT for need in self._job.needs)
        covered = {self._job.parents[statement] for statement, _ in loading}
        for statement in self._planned:
            if self._job.parents[statement] not in covered:
                self._provides[statement].add(RT)
        if not self._planned and (self._job.needs or self._job.runtime_line):
            self._at_top[RT] = self._job.runtime_line or min(need.line for need in self._job.needs)

    def _load_runtime_first(self) -> None:
        anchors = [each for each in self._anchors.get(self._job.outline.module, ()) if each in self._planned]
        if not self._job.context.native and any(RT in self._provides.get(each, ()) for each in anchors):
            first = anchors[0]
            sources = (line.source for lines in self._planned[first] for line in lines or ())
            if PADDLE in (*self._provides.get(first, ()), *sources):
                self._provides[first].add(RT)

    def _package_line(self, package: Package) -> Line:
        if package == RT and not self._runtime_is_named:
            return Line("import", RUNTIME)
        if package == LAYERS:
            return Line("from", "nn", PADDLE)
        return Line("import", aliased(package, self._job.local_name(package)))

    def _rewrite(self, statement: Statement, packages: list[Package]) -> None:
        text = self._text
        old = [as_written(statement, alias) for alias in statement.names]
        new = [
            line for kept, lines in zip(old, self._planned[statement]) for line in ([kept] if lines is None else lines)
        ]
        start, end = text.start(statement), text.end(statement)
        alone = text.starts_line(statement) and text.rest_of_line(statement) is not None
        separator = text.newline + text.indent(statement.lineno) if alone else "; "
        statements = render([self._package_line(package) for package in packages])
        if RT in packages and alone and not self._runtime_is_named:
            statements[packages.index(RT)] += _UNUSED_ON_PURPOSE
        if alone and any(line.form in ("assign", "other") for line in new):  # above the mark's comment
            text.insert_lines(
                start - statement.col_offset, [text.indent(statement.lineno) + each for each in statements]
            )
            statements = []
        head = _FROM_MODULE.match(text.data, start)
        if head and new and [line._replace(source=new[0].source) for line in old] == new:
            # Only the module changes, so the list of names keeps its layout.
            text.replace(start, head.end(), separator.join([*statements, f"from {new[0].source}"]))
        elif statements or new:
            text.replace(start, end, separator.join(statements + render(new)))
        elif not alone or self._is_last_of_its_block(statement):
            text.replace(start, end, "pass")
        elif text.rest_of_line(statement):
            text.replace(start, text.data.index(b"#", end), "")
        else:
            text.replace(start - statement.col_offset, text.line_start((statement.end_lineno or 0) + 1), "")

    def _is_last_of_its_block(self, statement: Statement) -> bool:
        self._emptied.add(statement)
        fields = (field for _, field in ast.iter_fields(self._job.parents[statement]) if isinstance(field, list))
        return any(statement in block and self._emptied.issuperset(block) for block in fields)

    def _cell_start(self, line: int) -> int:
        return self._cell_starts[bisect.bisect_right(self._cell_starts, self._text.line_start(line)) - 1]

    def _insert_at_top(self, statements: list[str], first_need: int) -> None:
        """After the docstring and the opening imports, in the cell that first needs them."""
        text, floor = self._text, self._cell_start(first_need)
        body = [each for each in self._job.outline.tree.body if text.start(each) >= floor]
        unnamed = f"import {RUNTIME}" if self._job.context.native and not self._runtime_is_named else ""
        commented = [
            each + _UNUSED_ON_PURPOSE * (each == unnamed) + MAY_GET_TENSORS_COMMENT * self._has_no_torch_import()
            for each in statements
        ]
        last = None
        for index, each in enumerate(body):
            is_docstring = not index and isinstance(each, ast.Expr) and isinstance(each.value, ast.Constant)
            if not (is_docstring or isinstance(each, (ast.Import, ast.ImportFrom))):
                break
            last = each
        if last is None:
            line = min(node.lineno for node in (body[0], *getattr(body[0], "decorator_list", ())))
            line = text.top_of_comments_above(line)
            gap = ["", ""] if hasattr(body[0], "decorator_list") else [""]
            text.insert_lines(text.line_start(line), commented + gap)
        elif text.rest_of_line(last) is None:
            text.replace(text.end(last), text.end(last), "".join(f"; {each}" for each in statements), 1)
        else:
            joins_imports = not isinstance(last, ast.Expr) and getattr(last, "module", "") != "__future__"
            text.insert_lines(text.line_start((last.end_lineno or 0) + 1), [""] * (not joins_imports) + commented)

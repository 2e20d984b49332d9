"""Rewriting import statements, and adding the imports that the other edits need."""

from __future__ import annotations

import ast
import bisect
import re
from collections import defaultdict
from typing import Literal, NamedTuple

from paddleport_mappings import resolve
from paddleport_mappings.index import is_runtime_module
from paddleport_mappings.libraries import RUNTIME, SUPPLIED, library_of

from .job import PADDLE, RT, Job, Need, Package
from .meanings import PLACEHOLDER, counterpart, is_replaced, is_still_bound
from .scopes import Scope, Variable, bound_name, imported_name

Statement = ast.Import | ast.ImportFrom

_UNUSED_ON_PURPOSE = "  # noqa: F401 (adds torch's methods to Paddle's tensor)"
_FROM_MODULE = re.compile(rb"from[ \t]+[\w.]+(?=[ \t]+import)")
_IMPORT_ERRORS = {"ImportError", "ModuleNotFoundError", "Exception", "BaseException"}


def keep_skipped_imports(job: Job) -> None:
    for statement, scope in job.outline.imports if job.text.skipped_lines else ():
        if job.is_skipped(statement):
            job.kept.update(filter(None, (job.names.variable_of(alias, scope) for alias in statement.names)))


class _Line(NamedTuple):
    """One name's share of a statement. Lines of the same form and source make one statement."""

    form: Literal["import", "from", "assign", "other"]
    text: str
    source: str = ""


def _aliased(name: str, local: str) -> str:
    return name if name == local else f"{name} as {local}"


def _render(lines: list[_Line]) -> list[str]:
    groups: dict[tuple[str, str], list[str]] = defaultdict(list)
    for line in dict.fromkeys(lines):
        groups[line.form, line.source or line.text].append(line.text)
    spellings = {"import": "import {0}", "from": "from {0} import {1}", "assign": "{2} = {0}", "other": "{0}"}
    return [
        spellings[form].format(source, ", ".join(texts), " = ".join(texts)) for (form, source), texts in groups.items()
    ]


class ImportEditor:
    def __init__(self, job: Job, cell_starts: list[int]) -> None:
        self._job = job
        self._text = job.text
        self._cell_starts = cell_starts
        self._statements = job.outline.imports
        # For each statement that changes: what each alias becomes, where None means that it stays.
        self._planned: dict[Statement, list[list[_Line] | None]] = {}
        self._provides: dict[Statement, set[Package]] = defaultdict(set)
        self._replacing: dict[Variable, list[Statement]] = defaultdict(list)
        # Functions that rely on an outer import, which one of their own would hide.
        self._borrowed: set[tuple[Scope, Package]] = set()
        self._at_top: dict[Package, int] = {}
        self._anchors: dict[Scope, list[Statement]] = defaultdict(list)
        self._emptied: set[Statement] = set()
        self._runtime_is_named = True

    def edit(self) -> None:
        for statement, scope in self._statements:
            plan = [self._plan(statement, alias, scope) for alias in statement.names]
            if any(lines is not None for lines in plan):
                self._planned[statement] = plan
            if self._is_unconditional(statement, scope) and (
                statement in self._planned or self._already_imports(statement)
            ):
                self._anchors[scope].append(statement)
        earliest = {need._replace(line=0): need for need in sorted(self._job.needs, key=lambda need: -need.line)}
        for need in earliest.values():
            self._satisfy(need)
        self._ensure_runtime()
        provided: set[tuple[Scope, Package, int]] = set()
        for statement, scope in self._statements:
            cell = self._cell_start(statement.lineno)
            packages = [
                package
                for package in sorted(self._provides.get(statement, ()))
                if (scope, package, cell) not in provided and (scope, package) not in self._borrowed
            ]
            if self._is_unconditional(statement, scope):
                provided |= {(scope, package, cell) for package in (*packages, *self._already_imports(statement))}
            if statement in self._planned:
                self._rewrite(statement, packages)
        if self._at_top:
            lines = _render([self._package_line(package) for package in sorted(self._at_top)])
            self._insert_at_top(lines, min(self._at_top.values()))

    def _plan(self, statement: Statement, alias: ast.alias, scope: Scope) -> list[_Line] | None:
        job, local = self._job, bound_name(alias)
        written, meaning = imported_name(statement, alias), job.names.bound_by(alias)
        variable = job.names.variable_of(alias, scope)
        if variable in job.kept or job.is_skipped(statement):
            return None
        if is_replaced(meaning) and job.context.is_torch(meaning) and variable:
            if variable.scope is scope and scope.sort != "class":
                self._replacing[variable].append(statement)
            return [_Line("import", _aliased(counterpart(meaning), local))] if is_still_bound(job, variable) else []
        if not job.context.is_torch(written):
            return None
        if isinstance(statement, ast.Import) and not alias.asname and not library_of(local):
            return [_Line("import", local)]  # of `import safetensors.torch`, only `safetensors` is left
        if alias.name == "*":
            meaning = written = written[:-2]
        target = counterpart(meaning)
        if target == PLACEHOLDER:
            return self._plan_mark(statement, alias, scope, meaning)
        module, _, last = target.rpartition(".")
        found = resolve(meaning)
        if alias.name == "*":
            return [_Line("from", "*", target)]
        if isinstance(statement, ast.Import) and (is_runtime_module(target) or (found and not found.exists)):
            return [_Line("import", _aliased(target, local))]
        if module == PADDLE or is_runtime_module(module) or (found and not found.exists):
            return [_Line("from", _aliased(last, local), module)]
        return [_Line("assign", local, job.spell(target, scope, statement.lineno))]

    def _plan_mark(self, statement: Statement, alias: ast.alias, scope: Scope, name: str) -> list[_Line]:
        job, found = self._job, resolve(name)
        assert found
        # One mark serves all the names that a statement takes from a module that is missing as a whole.
        whole = resolve(getattr(statement, "module", None) or name)
        found = whole if whole and whole.why_marked and job.context.is_torch(whole.written) else found
        call = job.mark(found.name, found.why_marked, self._text.start(statement))
        if self._has_fallback(statement):
            return [_Line("other", f"raise {job.runtime(call, scope, statement)}.as_import_error()")]
        if alias.name == "*":
            return [_Line("other", "pass")]
        return [_Line("assign", bound_name(alias), job.runtime(call, scope, statement))]

    def _has_fallback(self, statement: Statement) -> bool:
        """Whether the author's `except ImportError` is about this import, and so takes over when it fails."""
        guard = self._job.parents[statement]
        if not isinstance(guard, ast.Try) or statement not in guard.body:
            return False
        caught = {getattr(node, "id", "") for each in guard.handlers if each.type for node in ast.walk(each.type)}
        if not caught & _IMPORT_ERRORS and all(each.type for each in guard.handlers):
            return False
        imports = [each for each in guard.body if isinstance(each, (ast.Import, ast.ImportFrom))]
        names = [imported_name(each, alias) for each in imports for alias in each.names]
        return all(library_of(name) not in SUPPLIED or counterpart(name) == PLACEHOLDER for name in names)

    def _is_unconditional(self, statement: Statement, scope: Scope) -> bool:
        return self._job.parents[statement] is scope.node and scope.sort != "class"

    def _already_imports(self, statement: Statement) -> list[Package]:
        if not isinstance(statement, ast.Import):
            return []
        pairs = [(alias.name, bound_name(alias)) for alias in statement.names]
        return [package for package in (PADDLE, RT) if (package, self._job.local_name(package)) in pairs]

    def _satisfy(self, need: Need) -> None:
        variable = need.instead_of
        if variable and len(self._replacing[variable]) == sum(isinstance(at, ast.alias) for at, _ in variable.bindings):
            for statement in self._replacing[variable]:
                self._provides[statement].add(need.package)
            return
        scope: Scope | None = need.scope
        while scope:
            if anchor := self._anchor(scope, need):
                self._provides[anchor] |= set() if need.package in self._already_imports(anchor) else {need.package}
                return
            self._borrowed |= {(scope, need.package)} if scope.parent else set()
            scope = scope.parent
        self._at_top[need.package] = min(need.line, self._at_top.get(need.package, need.line))

    def _anchor(self, scope: Scope, need: Need) -> Statement | None:
        """An import that is sure to have run, and that has the package or can take it."""
        earlier = [each for each in self._anchors.get(scope, ()) if each.lineno <= need.line]
        having = (each for each in earlier if need.package in self._already_imports(each))
        return next(having, None) or next((each for each in earlier if each in self._planned), None)

    def _ensure_runtime(self) -> None:
        """The runtime adds to Paddle's tensor, so a converted file imports it even if it names nothing from it."""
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
        if not self._planned and self._job.needs:
            self._at_top[RT] = min(need.line for need in self._job.needs)

    def _package_line(self, package: Package) -> _Line:
        if package == RT and not self._runtime_is_named:
            return _Line("import", RUNTIME)
        return _Line("import", _aliased(package, self._job.local_name(package)))

    def _rewrite(self, statement: Statement, packages: list[Package]) -> None:
        text = self._text
        old = [_as_written(statement, alias) for alias in statement.names]
        new = [
            line for kept, lines in zip(old, self._planned[statement]) for line in ([kept] if lines is None else lines)
        ]
        start, end = text.start(statement), text.end(statement)
        alone = text.starts_line(statement) and text.rest_of_line(statement) is not None
        separator = text.newline + text.indent(statement.lineno) if alone else "; "
        statements = _render([self._package_line(package) for package in packages])
        if RT in packages and alone and not self._runtime_is_named:
            statements[-1] += _UNUSED_ON_PURPOSE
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
            text.replace(start, end, separator.join(statements + _render(new)))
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
            text.insert_lines(text.line_start(line), statements + gap)
        elif text.rest_of_line(last) is None:
            text.replace(text.end(last), text.end(last), "".join(f"; {each}" for each in statements), 1)
        else:
            gap = (
                []
                if isinstance(last, (ast.Import, ast.ImportFrom)) and getattr(last, "module", "") != "__future__"
                else [""]
            )
            text.insert_lines(text.line_start((last.end_lineno or 0) + 1), gap + statements)


def _as_written(statement: Statement, alias: ast.alias) -> _Line:
    text = f"{alias.name} as {alias.asname}" if alias.asname else alias.name
    if isinstance(statement, ast.Import):
        return _Line("import", text)
    return _Line("from", text, "." * statement.level + (statement.module or ""))

"""What each name in an import statement becomes."""

from __future__ import annotations

import ast
from collections import defaultdict
from typing import Literal, NamedTuple

from paddleport_mappings import TENSOR_TYPE, resolve
from paddleport_mappings.index import is_runtime_module
from paddleport_mappings.libraries import RUNTIME, SUPPLIED, library_of

from .job import PADDLE, Job
from .meanings import PLACEHOLDER, counterpart
from .scopes import Scope, bound_name, imported_name

Statement = ast.Import | ast.ImportFrom

_HAS_TO_STAY = "the imported name has to stay, since it is assigned too, is exported, or may be read by `eval`"
_IMPORT_ERRORS = {"ImportError", "ModuleNotFoundError", "Exception", "BaseException"}


class Line(NamedTuple):
    """The import of one name. Lines with the same `form` and `source` are joined into one statement."""

    form: Literal["import", "from", "assign", "other"]
    text: str
    source: str = ""


def aliased(name: str, local: str) -> str:
    return name if name == local else f"{name} as {local}"


def render(lines: list[Line]) -> list[str]:
    groups: dict[tuple[str, str], list[str]] = defaultdict(list)
    for line in dict.fromkeys(lines):
        groups[line.form, line.source or line.text].append(line.text)
    spellings = {"import": "import {0}", "from": "from {0} import {1}", "assign": "{2} = {0}", "other": "{0}"}
    return [
        spellings[form].format(source, ", ".join(texts), " = ".join(texts)) for (form, source), texts in groups.items()
    ]


def as_written(statement: Statement, alias: ast.alias) -> Line:
    text = f"{alias.name} as {alias.asname}" if alias.asname else alias.name
    if isinstance(statement, ast.Import):
        return Line("import", text)
    return Line("from", text, "." * statement.level + (statement.module or ""))


def plan(job: Job, statement: Statement, alias: ast.alias, scope: Scope) -> list[Line] | None:
    """What one name of an import statement becomes; None if it stays."""
    local = bound_name(alias)
    written, meaning = imported_name(statement, alias), job.names.bound_by(alias)
    variable = job.names.variable_of(alias, scope)
    if variable in job.kept_imports or job.is_skipped(statement):
        return None
    named = variable if alias.name != "*" else None
    may_go = job.context.is_torch(meaning) and (job.context.native or named)
    if may_go and job.is_replaced(meaning.removesuffix(".*"), named):
        if not (named and job.is_still_bound(named)):
            return []
        if job.context.native:
            job.record(meaning, "runtime", job.text.start(statement), _HAS_TO_STAY)
        return [Line("import", aliased(counterpart(meaning), local))]
    if not job.context.is_torch(written):
        return None
    if isinstance(statement, ast.Import) and not alias.asname and not job.context.is_torch(local):
        return [Line("import", local)]  # of `import safetensors.torch`, only `safetensors` is left
    if alias.name == "*":
        meaning = written.removesuffix(".*")
    target = counterpart(meaning)
    if target == PLACEHOLDER:
        return _plan_mark(job, statement, alias, scope, meaning)
    if job.context.native and named and target.startswith(RUNTIME):
        from .native.by_name import native_import

        if native := native_import(job, meaning, named):
            source, member = native
            return [Line("from", aliased(member, local), source) if member else Line("import", aliased(source, local))]
    if job.context.native and target.startswith(RUNTIME):
        why = _HAS_TO_STAY if library_of(meaning) in ("torch", "torchvision") else "only the runtime has this library"
        job.record(meaning, "runtime", job.text.start(statement), why)
    found = resolve(meaning)
    if target == TENSOR_TYPE and variable not in job.names.imported:
        target = found.path  # the name has other bindings, so its uses cannot be told apart
    module, _, last = target.rpartition(".")
    if alias.name == "*":
        return [Line("from", "*", target)]
    if isinstance(statement, ast.Import) and (is_runtime_module(target) or not found.exists):
        return [Line("import", aliased(target, local))]
    # A function may hide the module that it is imported from, as `weight_norm` does.
    is_from_module = is_runtime_module(module) or (
        isinstance(statement, ast.ImportFrom) and module.endswith(f".{last}")
    )
    if module == PADDLE or is_from_module or not found.exists:
        return [Line("from", aliased(last, local), module)]
    return [Line("assign", local, job.spell(target, scope, statement.lineno))]


def _plan_mark(job: Job, statement: Statement, alias: ast.alias, scope: Scope, name: str) -> list[Line]:
    found = resolve(name)
    # One mark serves all the names that a statement takes from a module that is missing as a whole.
    whole = resolve(getattr(statement, "module", None) or name)
    found = whole if whole.why_marked and job.context.is_torch(whole.written) else found
    call = job.mark(found.name, found.why_marked, job.text.start(statement))
    if _has_fallback(job, statement):
        return [Line("other", f"raise {job.runtime(call, scope, statement)}.as_import_error()")]
    if alias.name == "*":
        return [Line("other", "pass")]
    return [Line("assign", bound_name(alias), job.runtime(call, scope, statement))]


def _has_fallback(job: Job, statement: Statement) -> bool:
    """Whether the author's `except ImportError` is about this import, and so takes over when it fails."""
    guard = job.parents[statement]
    if not isinstance(guard, ast.Try) or statement not in guard.body:
        return False
    caught = {getattr(node, "id", "") for each in guard.handlers if each.type for node in ast.walk(each.type)}
    if not caught & _IMPORT_ERRORS and all(each.type for each in guard.handlers):
        return False
    imports = [each for each in guard.body if isinstance(each, (ast.Import, ast.ImportFrom))]
    names = [imported_name(each, alias) for each in imports for alias in each.names]
    return all(library_of(name) not in SUPPLIED or counterpart(name) == PLACEHOLDER for name in names)

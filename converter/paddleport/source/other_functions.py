"""Editing the calls of NumPy and Python that answer in another way for Paddle's tensors and dtypes."""

from __future__ import annotations

import ast

from paddleport_mappings.kinds import DTYPE
from paddleport_mappings.libraries import NUMPY_GIVES_TENSOR

from .evidence import looks_like_tensor
from .job import Job
from .scopes import Scope
from .usage import callee

_NUMPY_NAMES = {name.rpartition(".")[2] for name in NUMPY_GIVES_TENSOR}


def edit_other_functions(job: Job) -> None:
    for scope in job.outline.scopes:
        for member in scope.attributes if job.imports_numpy else ():
            if member.attr in _NUMPY_NAMES and job.names.dotted(member, scope) in NUMPY_GIVES_TENSOR:
                given = _first_argument(job, member)
                if given and looks_like_tensor(job, given, scope):
                    job.record("torch.Tensor.__array_wrap__", "runtime", job.text.start(member))
                    opening = job.runtime("for_numpy", scope, given) + "("
                    start, end = job.text.start(given), job.text.end(given)
                    job.text.surround(start, end, opening, ")", end - start + 1)
        for field in scope.fields:
            if _is_parsed(job, field) and _is_dtype(job, field, scope):
                job.record("torch.dtype.__str__", "runtime", start := job.text.start(field))
                end = job.text.end(field)
                job.text.surround(start, end, job.runtime("dtype_str", scope, field) + "(", ")", end - start + 1)
        for name in scope.loads:
            if name.id == "str" and _spells_dtype(job, name, scope):
                job.record("torch.dtype.__str__", "runtime", job.text.start(name))
                job.text.replace(job.text.start(name), job.text.end(name), job.runtime("dtype_str", scope, name))


def _first_argument(job: Job, function: ast.expr) -> ast.expr | None:
    call = job.parents[function]
    if getattr(call, "func", None) is not function or not call.args or job.is_skipped(call):
        return None
    given: ast.expr = call.args[0]
    return None if isinstance(given, ast.Starred) else given


def _spells_dtype(job: Job, name: ast.Name, scope: Scope) -> bool:
    """Programs compare and parse `str(x.dtype)`, so it has to begin with "torch." as their own strings do."""
    given = _first_argument(job, name)
    if not given or scope.find("str", name.lineno) or callee(job.parents[job.parents[name]]) == "print":
        return False
    return _is_dtype(job, given, scope)


def _is_parsed(job: Job, field: ast.expr) -> bool:
    """Whether its f-string is taken apart, compared or used as a key, as in `f"{x.dtype}".split(".")`."""
    string = job.parents[job.parents[field]]
    return isinstance(job.parents[string], (ast.Attribute, ast.Subscript, ast.Compare)) and not job.is_skipped(field)


def _is_dtype(job: Job, given: ast.expr, scope: Scope) -> bool:
    kind, label = job.inference.kind(given, scope), getattr(given, "id", "") or getattr(given, "attr", "")
    return kind == DTYPE or (bool(kind & DTYPE) and label.endswith("dtype"))

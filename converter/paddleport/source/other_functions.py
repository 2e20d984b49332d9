"""Editing the calls of NumPy and Python that answer in another way for Paddle's tensors and dtypes."""

from __future__ import annotations

import ast

from paddleport_mappings.kinds import DTYPE
from paddleport_mappings.libraries import NUMPY_GIVES_TENSOR

from .evidence import looks_like_tensor
from .job import Job
from .operators import IN_PLACE
from .scopes import Scope
from .usage import callee, is_pattern

_NUMPY_NAMES = {name.rpartition(".")[2] for name in NUMPY_GIVES_TENSOR}
_IN_PLACE_FUNCTIONS = {f"operator.{name}": name for _, name in IN_PLACE.values()}


def edit_other_functions(job: Job) -> None:
    if any(name.partition(".")[0] == "operator" for name in job.names.imported.values()):
        _edit_in_place_functions(job)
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


def _edit_in_place_functions(job: Job) -> None:
    """`operator.iadd` is `+=` under another name."""
    for scope in job.outline.scopes:
        for node in (*scope.loads, *(each for each in scope.attributes if isinstance(each.ctx, ast.Load))):
            name = _IN_PLACE_FUNCTIONS.get(job.names.dotted(node, scope))
            if name and not job.is_skipped(node) and not is_pattern(job, node):
                job.record(f"torch.Tensor.__{name}__", "runtime", job.text.start(node))
                job.text.replace(job.text.start(node), job.text.end(node), job.runtime(name, scope, node))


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

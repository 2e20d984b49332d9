"""Editing the calls of NumPy and Python that answer in another way for Paddle's tensors and dtypes."""

from __future__ import annotations

import ast
import re

from paddleport_mappings.kinds import DTYPE, TENSOR
from paddleport_mappings.libraries import NUMPY_GIVES_TENSOR
from paddleport_mappings.methods import differs

from .evidence import looks_like_tensor
from .job import Job
from .operators import IN_PLACE
from .scopes import Scope
from .usage import callee, is_pattern

_NUMPY_NAMES = {name.rpartition(".")[2] for name in NUMPY_GIVES_TENSOR}
_OPERATOR_FUNCTIONS = {f"operator.{name}": name for _, name in IN_PLACE.values()} | {
    name: name for name in ("operator.methodcaller", "operator.attrgetter")
}
_DTYPE_TEXT = re.compile(rb"""["']torch\.(u?int\d+|b?float\d+|complex\d+|bool)?["']""")


def edit_other_functions(job: Job) -> None:
    if any(name.partition(".")[0] == "operator" for name in job.names.imported.values()):
        _edit_operator_functions(job)
    for scope in job.outline.scopes:
        for member in scope.attributes:
            if member.attr in _NUMPY_NAMES and job.imports_numpy:
                _edit_numpy_function(job, member, scope)
            elif member.attr == "__class__":
                _edit_type(job, member, member.value, scope)
        for field in scope.fields:
            if _is_parsed(job, job.parents[job.parents[field]]) and _is_dtype(job, field, scope):
                _wrap(job, field, "dtype_str", "torch.dtype.__str__", scope)
        for name in scope.loads:
            if name.id == "str" and _is_str_of_dtype(job, name, scope):
                job.record("torch.dtype.__str__", "runtime", job.text.start(name))
                job.text.replace(job.text.start(name), job.text.end(name), job.runtime("dtype_str", scope, name))
            elif name.id == "type" and (given := _first_argument(job, name)) and len(job.parents[name].args) == 1:
                _edit_type(job, job.parents[name], given, scope)


def _wrap(job: Job, node: ast.expr, function: str, use: str, scope: Scope) -> None:
    if not job.is_skipped(node):
        start, end = job.text.start(node), job.text.end(node)
        job.record(use, "runtime", start)
        job.text.surround(start, end, job.runtime(function, scope, node) + "(", ")", end - start + 1)


def _edit_numpy_function(job: Job, function: ast.Attribute, scope: Scope) -> None:
    given = _first_argument(job, function)
    if given and job.names.dotted(function, scope) in NUMPY_GIVES_TENSOR and _may_be_tensor(job, given, scope):
        _wrap(job, given, "for_numpy", "torch.Tensor.__array_wrap__", scope)


def _may_be_tensor(job: Job, node: ast.expr, scope: Scope) -> bool:
    """Native output asks for evidence, because each rewrite there brings in the runtime."""
    return looks_like_tensor(job, node, scope) if job.context.native else bool(job.inference.kind(node, scope) & TENSOR)


def _edit_type(job: Job, found: ast.expr, of: ast.expr, scope: Scope) -> None:
    """A program tells a tensor by its type's name, as in `"torch" in str(type(x))`, where it does not import torch."""
    user = job.parents[found]
    if callee(user) in ("str", "repr") and _is_parsed(job, user) and _may_be_tensor(job, of, scope):
        _wrap(job, found, "named_as_in_torch", "torch.Tensor.__class__", scope)


def _edit_operator_functions(job: Job) -> None:
    """`operator.iadd` is `+=` under another name, and `methodcaller` calls a method."""
    for scope in job.outline.scopes:
        for node in (*scope.loads, *(each for each in scope.attributes if isinstance(each.ctx, ast.Load))):
            name = _OPERATOR_FUNCTIONS.get(job.names.dotted(node, scope))
            if (
                name
                and not job.is_skipped(node)
                and not is_pattern(job, node)
                and not _names_only_plain_members(job, node)
            ):
                job.record(f"torch.Tensor.__{name.rpartition('.')[2]}__", "runtime", job.text.start(node))
                job.text.replace(job.text.start(node), job.text.end(node), job.runtime(name, scope, node))


def _names_only_plain_members(job: Job, function: ast.expr) -> bool:
    """Whether a call such as `attrgetter("name")` names only members that Paddle and torch agree on."""
    names = [getattr(each, "value", None) for each in getattr(job.parents[function], "args", ())]
    if callee(job.parents[function]) == "methodcaller":
        names = names[:1]
    elif callee(job.parents[function]) != "attrgetter":
        return False
    return all(isinstance(name, str) and not any(map(differs, name.split("."))) for name in names)


def _first_argument(job: Job, function: ast.expr) -> ast.expr | None:
    call = job.parents[function]
    if getattr(call, "func", None) is not function or not call.args or job.is_skipped(call):
        return None
    given: ast.expr = call.args[0]
    return None if isinstance(given, ast.Starred) else given


def _is_str_of_dtype(job: Job, name: ast.Name, scope: Scope) -> bool:
    """Programs compare and parse `str(x.dtype)`, so it has to begin with "torch." as their own strings do."""
    given = _first_argument(job, name)
    if not given or scope.find("str", name.lineno) or callee(job.parents[job.parents[name]]) == "print":
        return False
    return _is_dtype(job, given, scope)


def _is_parsed(job: Job, string: ast.expr) -> bool:
    """Whether a string is taken apart, compared or used as a key, as in `f"{x.dtype}".split(".")`."""
    return isinstance(job.parents[string], (ast.Attribute, ast.Subscript, ast.Compare))


def _is_dtype(job: Job, given: ast.expr, scope: Scope) -> bool:
    kind, label = job.inference.kind(given, scope), getattr(given, "id", "") or getattr(given, "attr", "")
    return kind == DTYPE or (bool(kind & DTYPE) and (label.endswith("dtype") or _is_used_with_dtype_text(job, given)))


def _is_used_with_dtype_text(job: Job, node: ast.expr) -> bool:
    """Whether its expression holds the start of a dtype's name, as in `str(kind).removeprefix("torch.")`."""
    while isinstance(parent := job.parents[node], ast.expr):
        node = parent
    return bool(_DTYPE_TEXT.search(job.text.data, job.text.start(node), job.text.end(node)))

"""Signs that Paddle may order the dimensions of an indexed tensor in another way."""

from __future__ import annotations

import ast

from paddleport_mappings.kinds import FOREIGN, INT, SEQUENCES, TENSOR

from ..evidence import sources_of
from ..job import Job
from ..scopes import Scope
from ..usage import callee, is_container


def misplaces_axes(job: Job, node: ast.Subscript, scope: Scope) -> bool:
    """Paddle miscounts dimensions after a None, and lets an integer move the result of an index tensor."""
    if isinstance(node.slice, (ast.Name, ast.Attribute, ast.Call, ast.List, ast.BinOp)):
        kind = job.inference.kind(node.slice, scope)
        is_built = bool(kind & SEQUENCES) and _is_built_index(job, node.slice, scope)
        return is_built and _may_be_indexed_tensor(job, node, scope) and not is_container(job, node.value, scope)
    new_axes, groups, after_gap = 0, 0, True
    indices: list[ast.expr] = []
    for part in node.slice.elts if isinstance(node.slice, ast.Tuple) else ():
        is_new_axis = getattr(part, "value", 0) is None or getattr(part, "attr", "") == "newaxis"
        if is_new_axis or _is_slice(part):
            new_axes, after_gap = new_axes + is_new_axis, True
            continue
        indices.append(part)
        groups, after_gap = groups + after_gap, False
        are_apart = new_axes or groups > 1
        if new_axes > 1 or (are_apart and any(job.inference.kind(each, scope) != INT for each in indices)):
            return _may_be_indexed_tensor(job, node, scope)
    return False


def _may_be_indexed_tensor(job: Job, node: ast.Subscript, scope: Scope) -> bool:
    """A generic type, as in `Generator[None, int, None]`, is subscripted with None too."""
    name = getattr(node.value, "id", None) or getattr(node.value, "attr", "")
    is_type = name[:1].isupper() and name[1:2].islower()
    return not is_type and bool(job.inference.kind(node.value, scope) & TENSOR) and not job.is_skipped(node)


def _is_slice(part: ast.expr) -> bool:
    return isinstance(part, ast.Slice) or getattr(part, "value", None) is ...


def _is_built_index(job: Job, node: ast.expr, scope: Scope) -> bool:
    """Whether a subscript evidently holds one item for each dimension, though it is not written out as a tuple."""
    if callee(node) == "tuple" and isinstance(node, ast.Call) and node.args:
        node = node.args[0]
    given = sources_of(job, node, scope) if isinstance(node, (ast.Name, ast.Attribute)) else ()
    return any(_builds_index(job, value, where) for value, where in ((node, scope), *given))


def _builds_index(job: Job, value: ast.expr, scope: Scope) -> bool:
    # torch reads a short list of sequences, arrays or tensors as a tuple.
    if isinstance(value, ast.List) and any(
        job.inference.kind(item, scope) & (TENSOR | SEQUENCES | FOREIGN) for item in value.elts
    ):
        return True
    is_display = isinstance(value, (ast.Tuple, ast.List, ast.ListComp, ast.GeneratorExp, ast.BinOp))
    if not is_display and callee(value) not in ("tuple", "list"):
        return False
    return any(_spans_dimensions(each) for each in ast.walk(value) if isinstance(each, (ast.Tuple, ast.List, ast.Call)))


def _spans_dimensions(node: ast.Tuple | ast.List | ast.Call) -> bool:
    if isinstance(node, ast.Call):
        return callee(node) in ("slice", "zip")
    return any(isinstance(item, ast.Constant) and item.value in (None, ...) for item in node.elts)

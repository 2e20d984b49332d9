"""Editing what Paddle accepts, but does in another way: `x += y`, `x[i] = y` and `x[::-1]`."""

from __future__ import annotations

import ast

from paddleport_mappings import attributes
from paddleport_mappings.kinds import BOOL_TENSOR, FOREIGN, NONE, OBJECT, SEQUENCE, SEQUENCES, STRING, TENSOR, only
from paddleport_mappings.libraries import RUNTIME

from .job import Job, has_open_step
from .scopes import Scope
from .shapes import operator_to_call
from .usage import callee, is_container

IN_PLACE = {
    ast.Add: ("+=", "iadd"),
    ast.Sub: ("-=", "isub"),
    ast.Mult: ("*=", "imul"),
    ast.Div: ("/=", "itruediv"),
    ast.FloorDiv: ("//=", "ifloordiv"),
    ast.Mod: ("%=", "imod"),
    ast.Pow: ("**=", "ipow"),
    ast.BitAnd: ("&=", "iand"),
    ast.BitOr: ("|=", "ior"),
    ast.BitXor: ("^=", "ixor"),
    ast.LShift: ("<<=", "ilshift"),
    ast.RShift: (">>=", "irshift"),
    ast.MatMult: ("@=", "imatmul"),
}


def edit_operators(job: Job) -> None:
    for scope in job.outline.scopes:
        for node in scope.operators:
            edit_operator(job, node, scope)
        for subscript in scope.subscripts:
            edit_subscript(job, subscript, scope)


def edit_operator(job: Job, node: ast.BinOp | ast.AugAssign | ast.Compare, scope: Scope) -> None:
    if type(node) is ast.AugAssign and not job.is_skipped(node):
        _edit_augmented(job, node, scope)
    elif type(node) is ast.BinOp and type(node.op) is ast.Sub and _subtracts_a_mask(job, node, scope):
        job.record("torch.Tensor.__sub__", "runtime", job.text.start(node))
        operator_to_call(job.text, node, node.left, node.right, job.runtime("operator.sub", scope, node))


def _subtracts_a_mask(job: Job, node: ast.BinOp, scope: Scope) -> bool:
    """Paddle takes the difference of a mask and a number, and torch raises."""
    kinds = (job.inference.kind(side, scope) & TENSOR for side in (node.left, node.right))
    return BOOL_TENSOR in kinds and not job.is_skipped(node)


def edit_subscript(job: Job, node: ast.Subscript, scope: Scope) -> None:
    is_assigned = type(node.ctx) is ast.Store and type(job.parents[node]) is not ast.AugAssign
    if is_assigned and _stores_in_tensor(job, node, scope):
        job.record("torch.Tensor.__setitem__", "runtime", job.text.start(node))
        through_proxy(job, node.value, node, scope)
    elif type(node.ctx) is ast.Load and _may_step_backwards(job, node, scope):
        job.record("torch.Tensor.__getitem__", "runtime", job.text.start(node))
        through_proxy(job, node.value, node, scope)


def _may_step_backwards(job: Job, node: ast.Subscript, scope: Scope) -> bool:
    """Paddle reverses a tensor for a negative step, and torch raises."""
    items = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
    for item in items:
        if has_open_step(item) or (job.makes_stepped_slices and _may_hold_slice(job, item, scope)):
            return bool(job.inference.kind(node.value, scope) & TENSOR) and not job.is_skipped(node)
    return False


def _may_hold_slice(job: Job, item: ast.expr, scope: Scope) -> bool:
    return type(item) not in (ast.Slice, ast.Constant) and bool(
        job.inference.kind(item, scope) & (OBJECT | SEQUENCE | FOREIGN)
    )


def through_proxy(job: Job, base: ast.expr, node: ast.expr, scope: Scope, proxy: str = "at") -> None:
    """`x[i]` becomes `rt.at(x)[i]`."""
    if isinstance(base, ast.Call) and job.names.dotted(base.func, scope) in (f"{RUNTIME}.at", f"{RUNTIME}.update"):
        return
    text = job.text
    start, end, size = text.start(base), text.end(base), text.end(node) - text.start(node)
    extra = isinstance(base, (ast.Yield, ast.YieldFrom))
    text.surround(start, end, job.runtime(proxy, scope, node) + "(" * (1 + extra), ")" * (1 + extra), size)


def _stores_in_tensor(job: Job, node: ast.Subscript, scope: Scope) -> bool:
    """Paddle's assignment gives no gradient to the views of a tensor, or to the base of a view."""
    if only(job.inference.kind(node.slice, scope), STRING) or callee(node.slice) in (
        "replace",
        "format",
        "lower",
        "join",
    ):
        return False
    assignment = job.parents[node]
    if isinstance(assignment, ast.Assign) and only(
        job.inference.kind(assignment.value, scope), STRING | SEQUENCES | NONE
    ):
        return False
    may_be_tensor = job.inference.kind(node.value, scope) & TENSOR and not is_container(job, node.value, scope)
    return bool(may_be_tensor) and not job.is_skipped(node)


def _is_simple(node: ast.expr) -> bool:
    """Whether a target can be written twice: a name with plain attributes."""
    while isinstance(node, ast.Attribute) and node.attr not in attributes.ASSIGNED and node.attr not in attributes.READ:
        node = node.value
    return isinstance(node, ast.Name)


def _edit_augmented(job: Job, node: ast.AugAssign, scope: Scope) -> None:
    text, target, kind = job.text, node.target, job.inference.kind
    if not kind(target, scope) & TENSOR or only(kind(node.value, scope), STRING | SEQUENCES):
        return
    function = IN_PLACE[type(node.op)][1]
    job.record(f"torch.Tensor.__{function}__", "runtime", text.start(node))
    if isinstance(target, (ast.Attribute, ast.Subscript)) and (
        not _is_simple(target) or target.lineno != target.end_lineno
    ):
        through_proxy(job, target.value, target, scope, "update")
    else:
        assign_call(job, node, job.runtime(function, scope, node))


def assign_call(job: Job, node: ast.AugAssign, function: str) -> None:
    """`x += y` becomes `x = function(x, y)`."""
    text, target, symbol = job.text, node.target, IN_PLACE[type(node.op)][0]
    at, value_start = text.data.index(symbol.encode(), text.end(target)), text.start(node.value)
    bracket = isinstance(node.value, (ast.Yield, ast.YieldFrom))
    opening = f"{function}({text.of(target)}, " + "(" * bracket
    gap = text.between(at + len(symbol), value_start)
    space = gap[: len(gap) - len(gap.lstrip(" "))]
    size = text.end(node) - text.start(node)
    text.replace(at, at + len(symbol) + len(space), f"={space}{opening}")
    text.replace(text.end(node), text.end(node), ")" * (1 + bracket), size + 1)

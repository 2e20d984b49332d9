"""Where Paddle's shape, a list that also equals tuples, acts as torch's tuple does."""

from __future__ import annotations

import ast

from paddleport_mappings.kinds import ANNOTATED_TENSOR, NONE, NUMBER, TENSOR, only
from paddleport_mappings.methods import COMMON_ELSEWHERE

from .job import Job
from .scopes import Scope
from .usage import MAX_READS, callee, is_unpacked, values_reaching

_MAX_STEPS = 4
# These may keep or return the shape itself.
_HAND_IT_ON = COMMON_ELSEWHERE | {"index", "min", "max", "sum"}


def list_shape_is_enough(job: Job, node: ast.expr, scope: Scope, steps: int = 0) -> bool:
    """Whether the shape is never hashed, ordered, changed, type-checked or brought together with a list."""
    parent = job.parents[node]
    if isinstance(parent, ast.Subscript) and not isinstance(parent.ctx, ast.Load):
        return False
    if isinstance(parent, ast.Call) and callee(parent) in _HAND_IT_ON:
        return isinstance(parent.func, ast.Name) and parent.args == [node]
    if is_unpacked(job, node) or isinstance(parent, ast.FormattedValue):
        return True
    if isinstance(parent, ast.Compare):
        sides = [parent.left, *parent.comparators]
        return all(
            _compares_alike(job, node, left, op, right, scope)
            for left, op, right in zip(sides, parent.ops, sides[1:])
            if node in (left, right)
        )
    if isinstance(parent, ast.Attribute):
        return parent.attr == "numel"
    if steps == _MAX_STEPS:
        return False
    if isinstance(parent, ast.BinOp):
        other = parent.right if parent.left is node else parent.left
        is_joined = isinstance(parent.op, ast.Add) and _is_tuple(job, other, scope)
        return is_joined and list_shape_is_enough(job, parent, scope, steps + 1)
    if isinstance(parent, ast.IfExp) or (isinstance(parent, ast.Subscript) and parent.value is node):
        return list_shape_is_enough(job, parent, scope, steps + 1)
    reads = _later_reads(job, node, scope)
    return reads is not None and all(list_shape_is_enough(job, read, scope, steps + 1) for read in reads)


def _compares_alike(job: Job, shape: ast.expr, left: ast.expr, op: ast.cmpop, right: ast.expr, scope: Scope) -> bool:
    if isinstance(op, (ast.In, ast.NotIn)):
        return right is shape
    if isinstance(op, (ast.Eq, ast.NotEq)):
        other = right if left is shape else left
        return _is_tuple(job, other, scope) or only(job.inference.kind(other, scope), NUMBER | NONE)
    return isinstance(op, (ast.Is, ast.IsNot))


def _has_usual_shape(job: Job, owner: ast.expr, scope: Scope) -> bool:
    kind = job.inference.kind(owner, scope)
    return only(kind, ANNOTATED_TENSOR | NONE) or (bool(kind & TENSOR) and not job.defines_shape)


def _is_tuple(job: Job, node: ast.expr, scope: Scope, steps: int = 0) -> bool:
    """Whether it is a tuple or a shape in torch."""
    if isinstance(node, ast.Tuple):
        return True
    if isinstance(node, ast.Attribute):
        return node.attr == "shape" and _has_usual_shape(job, node.value, scope)
    if isinstance(node, ast.Call):
        if isinstance(node.func, ast.Name) and not scope.find(node.func.id, node.lineno):
            return node.func.id == "tuple"
        if name := job.names.dotted(node.func, scope):
            return name in ("torch.Size", "torch.broadcast_shapes")
        if not isinstance(node.func, ast.Attribute) or node.func.attr != "size" or node.args or node.keywords:
            return False
        return _has_usual_shape(job, node.func.value, scope)
    if steps == _MAX_STEPS:
        return False
    if isinstance(node, ast.Subscript):
        return isinstance(node.slice, ast.Slice) and _is_tuple(job, node.value, scope, steps + 1)
    if isinstance(node, ast.BinOp):  # neither operator makes a list of a tuple
        sides = (node.left, node.right) if isinstance(node.op, (ast.Add, ast.Mult)) else ()
        return any(_is_tuple(job, side, scope, steps + 1) for side in sides)
    values = values_reaching(job, node, scope)
    return bool(values) and all(_is_tuple(job, value, where, steps + 1) for value, where in values)


def _later_reads(job: Job, node: ast.expr, scope: Scope) -> list[ast.Name] | None:
    """If a value is assigned to a local variable that only its own function can see, each read of that variable."""
    parent = job.parents[node]
    if not isinstance(parent, ast.Assign) or len(parent.targets) > 1 or scope.category != "function":
        return None
    name = getattr(parent.targets[0], "id", "")
    if name not in scope.variables or name in job.outline.read_from_inside(scope):
        return None
    if any(isinstance(job.parents[bound], ast.AugAssign) for bound, _ in scope.variables[name].bindings):
        return None  # which would extend a list in place
    reads = job.outline.reads(scope).get(name, [])
    return reads if len(reads) <= MAX_READS else None

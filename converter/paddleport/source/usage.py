"""How a value is used after it is computed. That decides whether a difference between Paddle and torch can be seen."""

from __future__ import annotations

import ast
import re

from paddleport_mappings.signatures import tensor_members

from .job import Job
from .scopes import Scope

_TAKE_ANY_SEQUENCE = {"len", "list", "tuple", "print", "zip", "enumerate", "reversed", "sorted", "max", "min", "sum"}
_EXPECTS_ERROR = re.compile("[Rr]aises|suppress")
_CONTAINER_METHODS = {"append", "extend", "insert", "pop", "get", "items", "keys", "update", "setdefault"}
_TYPE_TESTS = {"isinstance", "is_tensor", "type", "hasattr"}
_MAX_STEPS = 4
MAX_READS = 20


def callee(node: ast.AST) -> str:
    """The last part of the name that a node calls, or ""."""
    function = getattr(node, "func", None)
    return getattr(function, "id", "") or getattr(function, "attr", "")


def is_unpacked(job: Job, node: ast.expr) -> bool:
    """Whether a sequence is only unpacked, iterated, indexed or passed to torch, so that a list works too."""
    parent = job.parents[node]
    if isinstance(parent, ast.Subscript):
        return parent.value is node and not isinstance(parent.slice, ast.Slice)
    if isinstance(parent, ast.Assign):
        return all(isinstance(target, (ast.Tuple, ast.List)) for target in parent.targets)
    if isinstance(parent, ast.keyword):
        parent = job.parents[parent]
    if isinstance(parent, ast.Call):
        function = parent.func
        if isinstance(function, ast.Name):
            return function.id in _TAKE_ANY_SEQUENCE
        return function in job.claimed or getattr(function, "attr", "") in tensor_members()[0]
    return isinstance(parent, (ast.Starred, ast.For, ast.comprehension, ast.Expr))


def is_called_later(job: Job, node: ast.expr, scope: Scope) -> bool:
    """Whether a value is evidently used as a function."""
    parent = job.parents[node]
    while isinstance(parent, (ast.IfExp, ast.BoolOp)):
        node, parent = parent, job.parents[parent]
    if isinstance(parent, ast.Assign):
        reads = job.outline.reads(scope).get(getattr(parent.targets[0], "id", ""), [])
        return any(getattr(job.parents[read], "func", None) is read for read in reads)
    if not isinstance(parent, ast.Call):
        return False
    return parent.func is node or (callee(parent) in ("map", "partial", "reduce", "starmap") and parent.args[0] is node)


def is_container(job: Job, node: ast.expr, scope: Scope) -> bool:
    """Whether a variable that is bound once is used as a dict or a list, and never asked what it is."""
    variable = scope.find(node.id, node.lineno) if isinstance(node, ast.Name) else None
    if not variable or len(variable.bindings) > 1:
        return False
    users = [job.parents[read] for read in job.outline.reads(scope)[variable.name][:MAX_READS]]
    is_asked = any(callee(user) in _TYPE_TESTS for user in users)
    return not is_asked and any(
        getattr(user, "attr", "") in _CONTAINER_METHODS
        or (isinstance(user, ast.Subscript) and isinstance(getattr(user.slice, "value", None), str))
        for user in users
    )


def is_guarded(job: Job, node: ast.AST) -> bool:
    """Whether an error here may be caught: under `try` or `pytest.raises`, or in a lambda with no parameters."""
    while parent := job.parents.get(node):
        if isinstance(parent, ast.Try) and parent.handlers and node in parent.body:
            return True
        if isinstance(parent, ast.Lambda) and not parent.args.args:
            return True
        if isinstance(parent, (ast.With, ast.Call)):
            calls = [item.context_expr for item in parent.items] if isinstance(parent, ast.With) else [parent]
            if any(_EXPECTS_ERROR.search(callee(call)) for call in calls):
                return True
        node = parent
    return False


def is_pattern(job: Job, node: ast.expr) -> bool:
    """Whether an attribute is part of a name in a `case`, where no call can stand."""
    while isinstance(job.parents[node], ast.Attribute):
        node = job.parents[node]
    return isinstance(job.parents[node], ast.pattern)


def list_shape_is_enough(job: Job, node: ast.expr, scope: Scope, steps: int = 0) -> bool:
    """Whether Paddle's shape, a list, works here. It differs from torch's tuple only when hashed or type-checked."""
    parent = job.parents[node]
    if is_unpacked(job, node) or isinstance(parent, ast.FormattedValue):
        return True
    if isinstance(parent, ast.Compare):
        return all(isinstance(op, (ast.Eq, ast.NotEq, ast.Is, ast.IsNot)) for op in parent.ops)
    if isinstance(parent, ast.Attribute):
        return parent.attr == "numel"
    if steps == _MAX_STEPS:
        return False
    is_slice = isinstance(parent, ast.Subscript) and parent.value is node
    if is_slice or isinstance(parent, ast.IfExp) or (isinstance(parent, ast.BinOp) and isinstance(parent.op, ast.Add)):
        return list_shape_is_enough(job, parent, scope, steps + 1)
    reads = later_reads(job, node, scope)
    return reads is not None and all(list_shape_is_enough(job, read, scope, steps + 1) for read in reads)


def later_reads(job: Job, node: ast.expr, scope: Scope) -> list[ast.Name] | None:
    """If a value is assigned to a local variable that only its own function can see, each read of that variable."""
    parent = job.parents[node]
    if not isinstance(parent, ast.Assign) or len(parent.targets) > 1 or scope.category != "function":
        return None
    name = getattr(parent.targets[0], "id", "")
    if name not in scope.variables or name in job.outline.read_from_inside(scope):
        return None
    reads = job.outline.reads(scope).get(name, [])
    return reads if len(reads) <= MAX_READS else None

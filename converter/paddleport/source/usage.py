"""How a value is used after it is computed. That decides whether a difference between Paddle and torch can be seen."""

from __future__ import annotations

import ast

from paddleport_mappings.signatures import tensor_members

from .job import Job
from .scopes import Scope

_TAKE_ANY_SEQUENCE = {"len", "list", "tuple", "print", "zip", "enumerate", "reversed", "sorted", "max", "min", "sum"}
_TAKE_ONLY_DATA = {"len", "list", "tuple", "set", "int", "float", "str", "range", "enumerate", "print"}
_CONTAINER_METHODS = {"append", "extend", "insert", "pop", "get", "items", "keys", "update", "setdefault"}
_TYPE_TESTS = {"isinstance", "is_tensor", "type", "hasattr"}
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


def is_used_as_data(job: Job, node: ast.Attribute) -> bool:
    """Whether a member is used so that, if it is a tensor's method, Paddle's acts or fails as torch's does."""
    parent = job.parents[node]
    if isinstance(parent, ast.Subscript):
        return parent.value is node
    if isinstance(parent, ast.Attribute):
        return not parent.attr.startswith("__") and parent.attr != "name"
    if isinstance(parent, ast.Assign):
        return all(isinstance(target, (ast.Tuple, ast.List)) for target in parent.targets)
    if isinstance(parent, (ast.Starred, ast.For, ast.FormattedValue)) or getattr(parent, "iter", None) is node:
        return True
    if node.attr == "size":  # which in Paddle is a number too
        return False
    if isinstance(parent, ast.Call):
        return callee(parent) in _TAKE_ONLY_DATA and isinstance(parent.func, ast.Name) and parent.args[:1] == [node]
    return isinstance(parent, (ast.BinOp, ast.UnaryOp, ast.Compare)) or getattr(parent, "test", None) is node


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


def is_pattern(job: Job, node: ast.expr) -> bool:
    """Whether an attribute is part of a name in a `case`, where no call can stand."""
    while isinstance(job.parents[node], ast.Attribute):
        node = job.parents[node]
    return isinstance(job.parents[node], ast.pattern)


def values_reaching(job: Job, node: ast.expr, scope: Scope) -> list[tuple[ast.expr, Scope]]:
    """The expressions that a variable can hold where it is read, or none if it may hold anything else."""
    variable = scope.find(node.id, node.lineno) if isinstance(node, ast.Name) else None
    bindings = job.inference.flow.at(node, variable, scope).bindings if variable else []
    values = [(owner.value, where) for bound, where in bindings if type(owner := job.parents[bound]) is ast.Assign]
    return values if len(values) == len(bindings) <= MAX_READS else []

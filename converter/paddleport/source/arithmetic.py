"""Editing the arithmetic whose operands may be ones that Paddle accepts, but answers in another way."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from paddleport_mappings.kinds import BOOL_TENSOR, FLOAT_TENSOR, FOREIGN, TENSOR, is_tensor

from .job import Job
from .scopes import Scope
from .shapes import operator_to_call
from .usage import callee

# The name in Python's `operator` module, and torch's function.
_OPERATORS = {
    ast.Add: ("add", "add"),
    ast.Sub: ("sub", "sub"),
    ast.Mult: ("mul", "mul"),
    ast.Div: ("truediv", "div"),
    ast.FloorDiv: ("floordiv", "floor_divide"),
    ast.Pow: ("pow", "pow"),
}
_REDUCTIONS = ("argmax", "argmin", "max", "min", "sum")


def edit_arithmetic(job: Job, node: ast.BinOp, scope: Scope) -> None:
    if type(node.op) in _OPERATORS and _differs(job, node, scope) and not job.is_skipped(node):
        name, function = _OPERATORS[type(node.op)]
        job.record(f"torch.Tensor.__{name}__", "runtime", job.text.start(node))
        certain = all(is_tensor(job.inference.kind(each, scope)) for each in (node.left, node.right))
        operator_to_call(job.text, node, job.runtime(function if certain else f"operator.{name}", scope, node))


def _differs(job: Job, node: ast.BinOp, scope: Scope) -> bool:
    kind, operator = job.inference.kind, type(node.op)
    if operator is ast.FloorDiv:  # Paddle gives a 0-d tensor one dimension, and promotes to a 0-d divisor's dtype
        reduced = (
            isinstance(getattr(each, "func", None), ast.Attribute) and callee(each) in _REDUCTIONS
            for each in _values(job, node.left, scope)
        )
        return bool(kind(node.left, scope) & TENSOR) and (is_tensor(kind(node.left, scope)) or any(reduced))
    if isinstance(node.left, ast.Constant) or isinstance(node.right, ast.Constant):
        return False
    if operator is ast.Div and _may_be_bool(job, node.right, scope) and _may_be_bool(job, node.left, scope):
        return True  # Paddle's quotient is bool
    if operator is ast.Pow and kind(node.right, scope) & TENSOR and kind(node.left, scope) & FLOAT_TENSOR:
        return True  # Paddle's gradient is wrong for complex numbers
    # Paddle casts a NumPy scalar to the dtype of an integer or bool tensor.
    pairs = ((node.left, node.right), (node.right, node.left)) if job.imports_numpy else ()
    return any(
        kind(a, scope) == FOREIGN and is_tensor(kind(b, scope)) and kind(b, scope) != FLOAT_TENSOR for a, b in pairs
    )


def _values(job: Job, node: ast.expr, scope: Scope) -> Iterator[ast.expr]:
    """The expression, or for a variable what is assigned to it and its default."""
    variable = scope.find(node.id, node.lineno) if isinstance(node, ast.Name) else None
    for bound, _ in variable.bindings[:8] if variable else ():
        owner = job.parents[bound]
        if isinstance(owner, ast.Assign):
            yield owner.value
        elif isinstance(owner, ast.Tuple) and isinstance(values := getattr(job.parents[owner], "value", 0), ast.Tuple):
            yield from values.elts[owner.elts.index(bound) :][:1]  # type: ignore[arg-type]
        elif isinstance(bound, ast.arg):
            given = owner.args
            defaults = (
                *zip(reversed(given.posonlyargs + given.args), reversed(given.defaults)),
                *zip(given.kwonlyargs, given.kw_defaults),
            )
            yield from (default for parameter, default in defaults if parameter is bound and default)
    yield node


def _may_be_bool(job: Job, node: ast.expr, scope: Scope) -> bool:
    """Evidently a mask, or a bare variable with nothing to show that it is a number."""
    found = job.inference.kind(node, scope)
    if found == BOOL_TENSOR or not found & BOOL_TENSOR or not isinstance(node, ast.Name):
        return found == BOOL_TENSOR
    variable = scope.find(node.id, node.lineno)
    is_parameter = variable is not None and all(isinstance(bound, ast.arg) for bound, _ in variable.bindings)
    *others, _ = _values(job, node, scope)
    return (is_parameter and not others) or any(map(_names_bool, others))


def _names_bool(value: ast.expr) -> bool:
    """As in `torch.tensor([True, False])` or `x.to(torch.bool)`."""
    inner = (
        (each for given in getattr(value, "args", ()) for each in ast.walk(given))
        if isinstance(value, ast.Call)
        else ()
    )
    dtypes = (getattr(each.value, "attr", "") for each in getattr(value, "keywords", ()))
    return "bool" in dtypes or any(
        type(getattr(each, "value", 0)) is bool or getattr(each, "attr", "") == "bool" for each in inner
    )

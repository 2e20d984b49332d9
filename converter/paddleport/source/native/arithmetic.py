"""Signs that Paddle's own operator may misread its operands."""

from __future__ import annotations

import ast

from paddleport_mappings.kinds import BOOL_TENSOR, FLOAT_TENSOR, FOREIGN, TENSOR, is_tensor

from ..evidence import assigned_values, looks_like_tensor
from ..job import Job
from ..scopes import Scope
from ..usage import callee

_REDUCTIONS = ("argmax", "argmin", "max", "min", "sum")


def differs(job: Job, node: ast.BinOp, scope: Scope) -> bool:
    kind, operator = job.inference.kind, type(node.op)
    if operator is ast.FloorDiv:  # Paddle gives a 0-d tensor one dimension, and promotes to a 0-d divisor's dtype
        if looks_like_tensor(job, node.left, scope) or is_tensor(kind(node.right, scope)):
            return True
        return any(
            kind(side, scope) & TENSOR and any(map(_has_reduction, assigned_values(job, side, scope)))
            for side in (node.left, node.right)
        )
    if operator is ast.Pow and _is_special_power(job, node, scope):
        return True
    if job.may_have_huge_integers and any(_is_huge(job, a, scope) and kind(b, scope) & TENSOR for a, b in _pairs(node)):
        return True  # Paddle rounds it to a double
    if isinstance(node.left, ast.Constant) or isinstance(node.right, ast.Constant):
        return False
    if operator is ast.Div and _may_be_bool(job, node.right, scope) and _may_be_bool(job, node.left, scope):
        return True  # Paddle's quotient is bool
    if operator is ast.Pow and kind(node.right, scope) & TENSOR and kind(node.left, scope) & FLOAT_TENSOR:
        return True  # Paddle's gradient is wrong for complex numbers
    # Paddle casts a NumPy scalar to the dtype of an integer or bool tensor.
    return job.imports_numpy and any(
        kind(a, scope) == FOREIGN and _may_be_integral(kind(b, scope)) for a, b in _pairs(node)
    )


def _has_reduction(node: ast.expr) -> bool:
    """As in `x.max() - x.min() + 1`."""
    terms = [node]
    for term in terms:
        if isinstance(term, ast.BinOp):
            terms += term.left, term.right
    return any(isinstance(getattr(each, "func", None), ast.Attribute) and callee(each) in _REDUCTIONS for each in terms)


def _is_special_power(job: Job, node: ast.BinOp, scope: Scope) -> bool:
    """Paddle rounds an exponent to float32, which float64 shows, and its gradient for a complex one is wrong."""
    if job.meets_float64 and job.inference.kind(node.left, scope) & FLOAT_TENSOR:
        exponent = node.right.operand if isinstance(node.right, ast.UnaryOp) else node.right
        value = getattr(exponent, "value", None)
        if isinstance(getattr(exponent, "op", None), ast.Div) or (type(value) is float and value * 1024 % 1):
            return looks_like_tensor(job, node.left, scope)
    is_complex = isinstance(node.right, ast.BinOp) and any(
        type(getattr(each, "value", None)) is complex for each in ast.walk(node.right)
    )
    return is_complex and bool(job.inference.kind(node.right, scope) & TENSOR)


def _pairs(node: ast.BinOp) -> tuple[tuple[ast.expr, ast.expr], ...]:
    return (node.left, node.right), (node.right, node.left)


def _may_be_integral(kind: int) -> bool:
    return kind & TENSOR == BOOL_TENSOR or (is_tensor(kind) and kind != FLOAT_TENSOR)


def _is_huge(job: Job, node: ast.expr, scope: Scope) -> bool:
    values = (getattr(each, "value", None) for each in assigned_values(job, node, scope))
    return any(type(value) is int and value > 2**53 for value in values)


def _may_be_bool(job: Job, node: ast.expr, scope: Scope) -> bool:
    """Evidently a mask, or a bare variable with nothing to show that it is a number."""
    found = job.inference.kind(node, scope)
    if found == BOOL_TENSOR or not found & BOOL_TENSOR or not isinstance(node, ast.Name):
        return found == BOOL_TENSOR
    variable = scope.find(node.id, node.lineno)
    is_parameter = variable is not None and all(isinstance(bound, ast.arg) for bound, _ in variable.bindings)
    *others, _ = assigned_values(job, node, scope)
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

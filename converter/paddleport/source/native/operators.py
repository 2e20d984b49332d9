"""Operators and subscripts in native output. Most stay as they are written."""

from __future__ import annotations

import ast

from paddleport_mappings.kinds import (
    BOOL_TENSOR,
    FLOAT_TENSOR,
    NUMBER,
    SEQUENCES,
    STRING,
    TENSOR,
    is_tensor,
    only,
)
from paddleport_mappings.libraries import HELPERS
from paddleport_mappings.native.conditions import COMPLEX, FLOATING, UNUSUAL
from paddleport_mappings.rows import Argument

from ...helper_library import library
from ..evidence import looks_like_tensor
from ..job import Job
from ..operators import IN_PLACE, assign_call
from ..scopes import Scope
from ..shapes import operator_to_call
from .arithmetic import differs
from .freshness import holds_own_value
from .hints import seem_to_mix_dtypes, seems_a_number, starts_as_number
from .indexes import misplaces_axes
from .knowledge import Knowledge
from .writing import bracketed, is_plain

_HELPERS: dict[type, str] = {
    ast.Add: "add",
    ast.Sub: "sub",
    ast.Mult: "mul",
    ast.Div: "truediv",
    ast.FloorDiv: "floordiv",
}
_ORDER = ["bool", "uint8", "int8", "int16", "int32", "int64", "float16", "bfloat16", "float32", "float64"]
_ORDER += ["complex64", "complex128"]
OTHER_ANSWER = "Paddle answers in another way for these operands"
_THROUGH_VIEW = "autograd has to follow this write through a view"


def _without_keys(node: ast.expr) -> ast.expr:
    """`config["a"]["b"]` can be read twice if `config` can."""
    while isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Constant):
        node = node.value
    return node


def _promoted(left: Argument, right: Argument) -> str:
    """torch's dtype for two tensors: the higher kind wins, and within it a tensor with dimensions."""

    def rank(operand: Argument) -> tuple[int, bool, int]:
        (dtype,) = operand.dtypes
        place = _ORDER.index(dtype)
        return (place > 0) + (place > 5) + (place > 9), operand.ranks != {0}, place

    lower, higher = sorted(map(rank, (left, right)))
    is_widened = _ORDER[lower[2]] == "float64" and higher[0] == 3 and lower[1] >= higher[1]
    return "complex128" if is_widened else _ORDER[higher[2]]


class OperatorEditor:
    """Each method gives None, or why the runtime is needed."""

    def __init__(self, job: Job, knowledge: Knowledge) -> None:
        self._job, self._knowledge = job, knowledge

    def _helper(self, name: str, node: ast.expr | ast.stmt, scope: Scope) -> str:
        self._job.record(f"torch.Tensor.__{name}__", "helper", self._job.text.start(node))
        return f"{self._job.module(HELPERS, scope, node.lineno)}.{name}"

    def _cast(self, node: ast.expr, dtype: str) -> None:
        start, end = self._job.text.start(node), self._job.text.end(node)
        opening, closing = bracketed(self._job, node, as_operand=True)
        if self._job.text.data[start - 1 : start] + self._job.text.data[end : end + 1] == b"()" and opening:
            start, end, opening, closing = start - 1, end + 1, "", ""
        quote = "'" if self._job.text.token_around(start).startswith(b'"') else '"'
        self._job.text.surround(start, end, opening, f"{closing}.astype({quote}{dtype}{quote})", end - start + 1)

    def arithmetic(self, node: ast.BinOp | ast.Compare, scope: Scope) -> str | None:
        sides = (node.left, node.right) if isinstance(node, ast.BinOp) else (node.left, node.comparators[0])
        operator, inference = type(node.op if isinstance(node, ast.BinOp) else node.ops[0]), self._job.inference
        if operator in (ast.Is, ast.IsNot, ast.In, ast.NotIn) or not any(
            inference.kind(n, scope) & TENSOR for n in sides
        ):
            return None
        if operator not in (ast.FloorDiv, ast.Pow) and not any(is_tensor(inference.kind(n, scope)) for n in sides):
            if operator in _HELPERS and self._seem_to_mix(node, sides, scope):
                operator_to_call(self._job.text, node, *sides, self._helper(_HELPERS[operator], node, scope))
                return None
            return OTHER_ANSWER if self._is_misread_number(node, sides, scope) else None
        left, right = (self._knowledge.argument(each, scope) for each in sides)
        dtypes, name = left.dtypes | right.dtypes, _HELPERS.get(operator)
        are_tensors = is_tensor(left.kind) and is_tensor(right.kind)
        is_integral = any(is_tensor(each.kind) and not each.kind & FLOAT_TENSOR for each in (left, right))
        if operator is ast.FloorDiv:
            is_plain_division = left.ranks and 0 not in left.ranks and only(right.kind, NUMBER)
            needs_helper = not is_plain_division and differs(self._job, node, scope)  # type: ignore[arg-type]
        elif are_tensors and len(left.dtypes) == len(right.dtypes) == 1 and dtypes <= set(_ORDER):
            return self._between_known_tensors(node, operator, left, right, scope)
        elif is_integral and (operator is ast.MatMult or "numpy" in left.sorts | right.sorts) and not name:
            return OTHER_ANSWER
        elif operator is ast.Pow:
            is_complex = (dtypes or self._knowledge.traits.named_dtypes) & COMPLEX and not dtypes & FLOATING
            name = "power"
            needs_helper = bool(is_complex or self._job.meets_float64) and differs(self._job, node, scope)  # type: ignore[arg-type]
        else:
            has_number = any(only(each.kind, NUMBER) for each in (left, right))
            needs_helper = is_integral and not has_number and (left.kind != right.kind or operator is ast.Div)
            needs_helper = needs_helper or self._seem_to_mix(node, sides, scope)
            if self._is_misread_number(node, sides, scope):
                return OTHER_ANSWER
        if needs_helper and name:
            operator_to_call(self._job.text, node, *sides, self._helper(name, node, scope))
        return None

    def _seem_to_mix(self, node: ast.expr, sides: tuple[ast.expr, ast.expr], scope: Scope) -> bool:
        return not self._knowledge.was_reached(node) and seem_to_mix_dtypes(self._job, [*sides], scope)

    def _is_misread_number(self, node: ast.expr, sides: tuple[ast.expr, ast.expr], scope: Scope) -> bool:
        has_number = any(only(self._job.inference.kind(each, scope), NUMBER) for each in sides)
        return has_number and isinstance(node, ast.BinOp) and differs(self._job, node, scope)

    def _between_known_tensors(
        self, node: ast.expr, operator: type, left: Argument, right: Argument, scope: Scope
    ) -> str | None:
        dtype, is_division = _promoted(left, right), operator is ast.Div
        if dtype not in FLOATING | COMPLEX and operator in (ast.MatMult, ast.Pow):
            return OTHER_ANSWER
        if dtype in COMPLEX and operator is ast.Pow:
            operator_to_call(self._job.text, node, left.node, right.node, self._helper("power", node, scope))
            return None
        dtype = "float32" if is_division and dtype == "bool" else dtype
        is_promoted_alike = left.dtypes | right.dtypes <= {"float32", "float64"} and 0 not in left.ranks | right.ranks
        for operand in (left, right):
            is_real_part = dtype in COMPLEX and operand.dtypes == {"float32"} and dtype == "complex64"
            if operand.dtypes != {dtype} and not is_promoted_alike and not is_real_part:
                self._cast(operand.node, dtype)
        return None

    def augmented(self, node: ast.AugAssign, scope: Scope) -> str | None:
        job, knowledge, target = self._job, self._knowledge, node.target
        old, value = knowledge.argument(target, scope), knowledge.argument(node.value, scope)
        if not old.kind & TENSOR or only(value.kind, STRING | SEQUENCES):
            return None
        holder = target.value if isinstance(target, ast.Subscript) else target
        if knowledge.writes_a_view(holder, scope, node.value):
            return _THROUGH_VIEW
        if self._may_stay(node, old, value, scope):
            if len(old.dtypes) == 1 and is_tensor(value.kind) and value.dtypes != old.dtypes:
                self._cast(node.value, *old.dtypes)
            return None
        function = IN_PLACE[type(node.op)][1]
        parts = [target.value, target.slice] if isinstance(target, ast.Subscript) else [target]
        is_repeatable = all(is_plain(job, _without_keys(each)) for each in parts) and target.lineno == target.end_lineno
        if function not in library() or not is_repeatable or old.dtypes & UNUSUAL:
            return "Paddle binds a new tensor, which other names for the old one would not see"
        assign_call(job, node, self._helper(function, node, scope))
        return None

    def _may_stay(self, node: ast.AugAssign, old: Argument, value: Argument, scope: Scope) -> bool:
        """Paddle computes a new tensor and assigns it, which is the same wherever no other name sees the old."""
        job, target = self._job, node.target
        if getattr(target, "attr", "") in ("data", "grad"):  # assigning these copies the values
            return True
        if isinstance(target, ast.Subscript):
            items = getattr(target.slice, "elts", [target.slice])
            if is_tensor(job.inference.kind(target.value, scope)) or items[1:] or isinstance(items[0], ast.Slice):
                return True
        if self._knowledge.is_checked(target):
            return not self._knowledge.has_flag(node, "shared")
        if isinstance(target, ast.Attribute) and starts_as_number(job, target):  # a total
            return not self._knowledge.aliases(scope).has_other_names(target)
        if only(value.kind, NUMBER) and not looks_like_tensor(job, target, scope):
            is_counted = isinstance(node.value, ast.Constant)
            return not isinstance(target, ast.Name) or is_counted or seems_a_number(job, target, scope)
        return holds_own_value(job, target, scope) and value.kind != BOOL_TENSOR

    def subscript(self, node: ast.Subscript, scope: Scope) -> str | None:
        job, knowledge, parent = self._job, self._knowledge, self._job.parents[node]
        if not job.inference.kind(node.value, scope) & TENSOR:
            return None
        if isinstance(node.ctx, ast.Store) and not isinstance(parent, ast.AugAssign):
            values = [parent.value] if isinstance(parent, ast.Assign) else []
            if knowledge.writes_a_view(node.value, scope, *values):
                return _THROUGH_VIEW
        if not knowledge.is_checked(node.value) and misplaces_axes(job, node, scope):
            if not isinstance(node.ctx, ast.Load) or knowledge.aliases(scope).is_written(node):
                return "Paddle orders the dimensions of such an index in another way"
            start, end = job.text.start(node.value), job.text.end(node.value)
            job.record("torch.Tensor.__getitem__", "helper", start)
            helper = f"{job.module(HELPERS, scope, node.lineno)}.Indexed("
            job.text.surround(start, end, helper, ")", job.text.end(node) - start)
        return None

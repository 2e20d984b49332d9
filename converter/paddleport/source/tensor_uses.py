"""Editing what is done to values that may be tensors: methods, attributes, subscripts and operators."""

from __future__ import annotations

import ast

from paddleport_mappings import attributes, methods, why_marked
from paddleport_mappings.index import method_support
from paddleport_mappings.kinds import NONE, SEQUENCES, STRING, TENSOR, only
from paddleport_mappings.rows import Call, Plain, Runtime
from paddleport_mappings.signatures import Binding, tensor_members

from .job import Job
from .scopes import Scope
from .shapes import Reshape, attribute_to_call, reshape_call
from .usage import is_unpacked, paddle_shape_serves

_IN_PLACE = {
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


def edit_tensor_uses(job: Job) -> None:
    method_names, attribute_names = tensor_members()
    for scope in job.outline.scopes:
        for node in scope.attributes:
            if node.attr in method_names:
                edit = _edit_method
            elif node.attr in attribute_names:
                edit = _edit_attribute
            else:
                continue
            if node not in job.claimed and not job.is_skipped(node):
                edit(job, node, scope)
        for operator in scope.operators:
            if isinstance(operator, ast.AugAssign) and not job.is_skipped(operator):
                _edit_augmented(job, operator, scope)


def _is_tensor(kind: int) -> bool:
    return bool(kind & TENSOR) and only(kind, TENSOR | NONE)


def _name_offset(job: Job, node: ast.Attribute) -> int:
    return job.text.end(node) - len(node.attr)


def _through_proxy(job: Job, node: ast.Attribute | ast.Subscript, scope: Scope) -> None:
    """`x[i]` becomes `rt.at(x)[i]`."""
    text, base = job.text, node.value
    start, end, size = text.start(base), text.end(base), text.end(node) - text.start(node)
    extra = isinstance(base, (ast.Yield, ast.YieldFrom))
    text.surround(start, end, job.runtime("at", scope, node) + "(" * (1 + extra), ")" * (1 + extra), size)


def _edit_method(job: Job, node: ast.Attribute, scope: Scope) -> None:
    call = job.parents[node]
    if not isinstance(call, ast.Call) or call.func is not node:
        return
    receiver = job.inference.kind(node.value, scope)
    if not receiver & TENSOR:
        return
    name, method, certain = f"torch.Tensor.{node.attr}", node.attr, _is_tensor(receiver)
    bindings = job.inference.bind(name, call, scope)
    if not certain and not _may_be_tensor_method(job, call, method, bindings):
        return
    row, support, offset = methods.ROWS.get(method), method_support(method), _name_offset(job, node)
    if isinstance(row, Plain) and _is_plain(job, call, node, row, bindings, receiver):
        if certain or method not in methods.COMMON_ELSEWHERE:
            job.record(name, "paddle", offset)
    elif certain and not support.in_runtime:
        reshape_call(
            job.text, call, node.value, Reshape(job.runtime(job.mark(name, why_marked(name), offset), scope, call))
        )
    elif support.in_paddle:
        job.record(name, "runtime", offset)
        function = method if certain and support.as_function else f"method.{method}"
        reshape_call(job.text, call, node.value, Reshape(job.runtime(function, scope, call)))
    elif support.in_runtime:
        job.record(name, "runtime", offset)


def _may_be_tensor_method(job: Job, call: ast.Call, method: str, bindings: list[Binding]) -> bool:
    if method.endswith("_"):
        return True  # torch still takes old forms of these, which its stubs leave out
    # A tensor's `add` or `sort` changes nothing, so nobody calls it and drops the result.
    dropped = isinstance(job.parents[call], ast.Expr) and method in methods.COMMON_ELSEWHERE
    return bool(bindings) and not dropped


def _is_plain(
    job: Job, call: ast.Call, node: ast.Attribute, row: Plain, bindings: list[Binding], receiver: int
) -> bool:
    if not row.when:
        return True
    keywords = frozenset(each.arg or "**" for each in call.keywords)
    made_by = getattr(node.value.func, "attr", "") if isinstance(node.value, ast.Call) else ""
    facts = receiver & TENSOR, made_by, is_unpacked(job, call)
    return bool(bindings) and all(
        row.when.holds(Call(each.arguments, keywords, each.complete, *facts)) for each in bindings
    )


def _edit_attribute(job: Job, node: ast.Attribute, scope: Scope) -> None:
    reading = isinstance(node.ctx, ast.Load)
    row = (attributes.READ if reading else attributes.ASSIGNED).get(node.attr)
    is_added = reading and not method_support(node.attr).in_paddle
    if not (row or is_added) or not job.inference.kind(node.value, scope) & TENSOR or isinstance(node.ctx, ast.Del):
        return
    parent = job.parents[node]
    if isinstance(parent, (ast.MatchValue, ast.MatchClass, ast.AugAssign)) and getattr(parent, "target", node) is node:
        return
    name, offset = f"torch.Tensor.{node.attr}", _name_offset(job, node)
    if not row:
        if _is_tensor(job.inference.kind(node.value, scope)):
            job.record(name, "runtime", offset)
    elif not isinstance(row, Runtime) or (node.attr == "shape" and paddle_shape_serves(job, node, scope)):
        job.record(name, "paddle", offset)
    elif reading:
        job.record(name, "runtime", offset)
        attribute_to_call(job.text, node, job.runtime(f"attr.{node.attr}", scope, node))
    else:
        job.record(name, "runtime", offset)
        _through_proxy(job, node, scope)


def _is_simple(node: ast.expr) -> bool:
    """Whether a target can be written twice: a name with plain attributes."""
    while isinstance(node, ast.Attribute) and node.attr not in attributes.ASSIGNED and node.attr not in attributes.READ:
        node = node.value
    return isinstance(node, ast.Name)


def _has_slice(node: ast.Subscript) -> bool:
    parts = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
    return any(isinstance(part, ast.Slice) or getattr(part, "value", None) is ... for part in parts)


def _edit_augmented(job: Job, node: ast.AugAssign, scope: Scope) -> None:
    text, target, kind = job.text, node.target, job.inference.kind
    if not kind(target, scope) & TENSOR or only(kind(node.value, scope), STRING | SEQUENCES):
        return
    if isinstance(target, ast.Subscript) and (_has_slice(target) or _is_tensor(kind(target.value, scope))):
        return  # the result is stored back into the tensor
    symbol, function = _IN_PLACE[type(node.op)]
    job.record(f"torch.Tensor.__{function}__", "runtime", text.start(node))
    if isinstance(target, (ast.Attribute, ast.Subscript)) and (
        not _is_simple(target) or target.lineno != target.end_lineno
    ):
        _through_proxy(job, target, scope)
        return
    at, value_start = text.data.index(symbol.encode(), text.end(target)), text.start(node.value)
    bracket = isinstance(node.value, (ast.Yield, ast.YieldFrom))
    opening = f"{job.runtime(function, scope, node)}({text.of(target)}, " + "(" * bracket
    gap = text.between(at + len(symbol), value_start)
    space = gap[: len(gap) - len(gap.lstrip(" "))]
    size = text.end(node) - text.start(node)
    text.replace(at, at + len(symbol) + len(space), f"={space}{opening}")
    text.replace(text.end(node), text.end(node), ")" * (1 + bracket), size + 1)

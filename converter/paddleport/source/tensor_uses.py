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
from .usage import is_called_later, is_guarded, is_pattern, is_unpacked, paddle_shape_serves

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
    calls_getattr = b"getattr" in job.text.data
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
        for name in scope.loads if calls_getattr else ():
            if name.id == "getattr":
                _edit_getattr(job, name, scope)
        for operator in scope.operators:
            if isinstance(operator, ast.AugAssign) and not job.is_skipped(operator):
                _edit_augmented(job, operator, scope)


def _is_tensor(kind: int) -> bool:
    return bool(kind & TENSOR) and only(kind, TENSOR | NONE)


def _name_offset(job: Job, node: ast.Attribute) -> int:
    return job.text.end(node) - len(node.attr)


def _through_proxy(job: Job, base: ast.expr, node: ast.expr, scope: Scope) -> None:
    """`x[i]` becomes `rt.at(x)[i]`."""
    text = job.text
    start, end, size = text.start(base), text.end(base), text.end(node) - text.start(node)
    extra = isinstance(base, (ast.Yield, ast.YieldFrom))
    text.surround(start, end, job.runtime("at", scope, node) + "(" * (1 + extra), ")" * (1 + extra), size)


def _edit_method(job: Job, node: ast.Attribute, scope: Scope) -> None:
    call = job.parents[node]
    if not isinstance(call, ast.Call) or call.func is not node:
        _edit_bound_method(job, node, scope)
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


def _differs(member: str) -> bool:
    """Whether Paddle's tensor has a method or attribute of this name that may not act as torch's does."""
    row = methods.ROWS.get(member) or attributes.READ.get(member)
    return method_support(member).in_paddle and not (isinstance(row, Plain) and not row.when)


def _edit_bound_method(job: Job, node: ast.Attribute, scope: Scope) -> None:
    """`options.max` is far more often data than a method, so an unknown receiver needs evidence."""
    if isinstance(node.ctx, ast.Load) and _differs(node.attr) and not is_pattern(job, node):
        receiver = job.inference.kind(node.value, scope)
        if _is_tensor(receiver) or (receiver & TENSOR and is_called_later(job, node, scope)):
            job.record(f"torch.Tensor.{node.attr}", "runtime", _name_offset(job, node))
            _through_proxy(job, node.value, node, scope)


def _edit_getattr(job: Job, name: ast.Name, scope: Scope) -> None:
    call = job.parents[name]
    if getattr(call, "func", None) is not name or len(call.args) < 2 or isinstance(call.args[0], ast.Starred):
        return
    receiver, member = job.inference.kind(call.args[0], scope), call.args[1]
    known = member.value if isinstance(member, ast.Constant) and isinstance(member.value, str) else ""
    if not receiver & TENSOR or (known and not _differs(known)) or job.is_skipped(call):
        return
    if _is_tensor(receiver) or known in attributes.READ or is_called_later(job, call, scope):
        job.record(f"torch.Tensor.{known or '__getattr__'}", "runtime", job.text.start(call))
        _through_proxy(job, call.args[0], call, scope)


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
    facts = receiver & TENSOR, made_by, is_unpacked(job, call), is_guarded(job, call)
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
    if (isinstance(parent, ast.AugAssign) and parent.target is node) or is_pattern(job, node):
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
        _through_proxy(job, node.value, node, scope)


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
        _through_proxy(job, target.value, target, scope)
        return
    at, value_start = text.data.index(symbol.encode(), text.end(target)), text.start(node.value)
    bracket = isinstance(node.value, (ast.Yield, ast.YieldFrom))
    opening = f"{job.runtime(function, scope, node)}({text.of(target)}, " + "(" * bracket
    gap = text.between(at + len(symbol), value_start)
    space = gap[: len(gap) - len(gap.lstrip(" "))]
    size = text.end(node) - text.start(node)
    text.replace(at, at + len(symbol) + len(space), f"={space}{opening}")
    text.replace(text.end(node), text.end(node), ")" * (1 + bracket), size + 1)

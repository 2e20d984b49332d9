"""Editing the methods and attributes of values that may be tensors."""

from __future__ import annotations

import ast

from paddleport_mappings import attributes, methods, why_marked
from paddleport_mappings.index import method_support, paddle_only_members
from paddleport_mappings.kinds import ANNOTATED_TENSOR, NONE, TENSOR, is_tensor, only
from paddleport_mappings.methods import differs as differs
from paddleport_mappings.rows import Call, Plain, Runtime
from paddleport_mappings.signatures import Binding, tensor_members

from .introspection import edit_access_by_name, edit_paddle_only_member
from .job import Job
from .operators import through_proxy
from .scalars import is_scalar
from .scopes import Scope
from .shape_uses import list_shape_is_enough
from .shapes import attribute_to_call, method_to_call
from .usage import callee, is_pattern, is_unpacked, is_used_as_data


def edit_members(job: Job) -> None:
    (method_names, attribute_names), paddle_only = tensor_members(), paddle_only_members()
    names_attributes = b"etattr" in job.text.data or b"hasattr" in job.text.data
    for scope in job.outline.scopes:
        for node in scope.attributes:
            if node.attr in method_names:
                edit = edit_method
            elif node.attr in attribute_names:
                edit = edit_attribute
            elif node.attr in paddle_only:
                edit = edit_paddle_only_member
            else:
                continue
            if node not in job.claimed and not job.is_skipped(node):
                edit(job, node, scope)
        for name in scope.loads if names_attributes else ():
            if name.id in ("getattr", "hasattr", "setattr"):
                edit_access_by_name(job, name, scope)


def _name_offset(job: Job, node: ast.Attribute) -> int:
    return job.text.end(node) - len(node.attr)


def edit_method(job: Job, node: ast.Attribute, scope: Scope) -> None:
    call = job.parents[node]
    if not isinstance(call, ast.Call) or call.func is not node:
        _edit_bound_method(job, node, scope)
        return
    receiver = job.inference.kind(node.value, scope)
    if not receiver & TENSOR:
        if differs(node.attr) and _is_super_of_tensor(job, node.value):
            job.record(f"torch.Tensor.{node.attr}", "runtime", _name_offset(job, node))
            method_to_call(job.text, call, node, job.runtime(f"method.{node.attr}", scope, call))
        return
    name, method, certain = f"torch.Tensor.{node.attr}", node.attr, is_tensor(receiver)
    row, support, offset = methods.ROWS.get(method), method_support(method), _name_offset(job, node)
    needs_binding = not certain or (isinstance(row, Plain) and row.when)
    bindings = job.inference.bind(name, call, scope) if needs_binding else []
    if not certain and not _may_be_tensor_method(job, call, method, bindings):
        return
    if isinstance(row, Plain) and _is_plain(job, node, row, bindings, scope):
        if _is_annotated_tensor(receiver) or method not in methods.COMMON_ELSEWHERE:
            job.record(name, "paddle", offset)
    elif not support.in_runtime and (certain or _is_annotated_tensor(receiver)):
        method_to_call(job.text, call, node, job.runtime(job.mark(name, why_marked(name), offset), scope, call))
    elif method in methods.KEEP_THEIR_RECEIVER and not job.context.native:
        job.record(name, "runtime", offset)
        through_proxy(job, node.value, node, scope)
    elif support.in_paddle:
        job.record(name, "runtime", offset)
        function = method if certain and support.as_function else f"method.{method}"
        method_to_call(job.text, call, node, job.runtime(function, scope, call))
    elif support.in_runtime:
        job.record(name, "runtime", offset)


def _is_super_of_tensor(job: Job, receiver: ast.expr) -> bool:
    """Whether it is `super()` in a class that extends, by its bases' names, a tensor or a parameter."""
    if callee(receiver) != "super":
        return False
    owner: ast.AST = receiver
    while not isinstance(owner, (ast.ClassDef, ast.Module)):
        owner = job.parents[owner]
    return any(job.text.of(base).endswith(("Tensor", "Parameter")) for base in getattr(owner, "bases", ()))


def _is_annotated_tensor(kind: int) -> bool:
    return bool(kind & TENSOR) and only(kind, ANNOTATED_TENSOR | NONE)


def _edit_bound_method(job: Job, node: ast.Attribute, scope: Scope) -> None:
    """`options.max` may be a tensor's method, to be called elsewhere."""
    if not isinstance(node.ctx, ast.Load) or not differs(node.attr) or is_pattern(job, node):
        return
    if not is_used_as_data(job, node) and job.inference.kind(node.value, scope) & TENSOR:
        job.record(f"torch.Tensor.{node.attr}", "runtime", _name_offset(job, node))
        through_proxy(job, node.value, node, scope)


def _may_be_tensor_method(job: Job, call: ast.Call, method: str, bindings: list[Binding]) -> bool:
    if method.endswith("_") or any(each.arg == "memory_format" for each in call.keywords):
        return True  # torch takes forms that its stubs leave out
    # A tensor's `add` or `sort` changes nothing, so nobody calls it and drops the result.
    dropped = isinstance(job.parents[call], ast.Expr) and method in methods.COMMON_ELSEWHERE
    return bool(bindings) and not dropped


def _is_plain(job: Job, node: ast.Attribute, row: Plain, bindings: list[Binding], scope: Scope) -> bool:
    if not row.when:
        return True
    call = job.parents[node]
    facts = Call(
        arguments={},
        keywords=frozenset(each.arg or "**" for each in call.keywords),
        complete=True,
        receiver=job.inference.kind(node.value, scope) & TENSOR,
        unpacked=is_unpacked(job, call),
        has_scalar_receiver=node.attr == "backward" and is_scalar(job, node.value, scope),
        any_shape_serves=node.attr == "size" and list_shape_is_enough(job, call, scope),
    )
    calls = [facts._replace(arguments=each.arguments, complete=each.complete) for each in bindings]
    return bool(calls) and all(map(row.when.holds, calls))


def edit_attribute(job: Job, node: ast.Attribute, scope: Scope) -> None:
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
        if _is_annotated_tensor(job.inference.kind(node.value, scope)):
            job.record(name, "runtime", offset)
    elif not isinstance(row, Runtime) or (node.attr == "shape" and list_shape_is_enough(job, node, scope)):
        job.record(name, "paddle", offset)
    elif reading:
        job.record(name, "runtime", offset)
        attribute_to_call(job.text, node, job.runtime(f"attr.{node.attr}", scope, node))
    else:
        job.record(name, "runtime", offset)
        through_proxy(job, node.value, node, scope)

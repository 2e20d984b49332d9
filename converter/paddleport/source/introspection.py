"""Editing the code that asks an object for its members, so that a tensor shows torch's and not Paddle's."""

from __future__ import annotations

import ast

from paddleport_mappings import attributes
from paddleport_mappings.index import paddle_only_members
from paddleport_mappings.kinds import TENSOR
from paddleport_mappings.methods import differs

from .job import Job
from .operators import through_proxy
from .scopes import Scope
from .usage import callee, is_pattern


def _catches_missing_attribute(job: Job, node: ast.AST) -> bool:
    while parent := job.parents.get(node):
        if isinstance(parent, ast.Try) and node in parent.body:
            named = (each for handler in parent.handlers if handler.type for each in ast.walk(handler.type))
            if any(getattr(each, "id", "") == "AttributeError" for each in named):
                return True
        node = parent
    return False


def edit_paddle_only_member(job: Job, node: ast.Attribute, scope: Scope) -> None:
    """For a name that only Paddle's tensor has.

    `x.scale = 2` just hides a method, but `x.name = "a"` would set Paddle's property.
    """
    if job.imports_paddle:
        return
    is_property = paddle_only_members()[node.attr]
    could_hit_paddles_member = (is_property and callee(job.parents[node]) != node.attr) or _catches_missing_attribute(
        job, node
    )
    is_simple = not isinstance(node.ctx, ast.Del) and not isinstance(job.parents[node], ast.AugAssign)
    if (
        could_hit_paddles_member
        and is_simple
        and job.inference.kind(node.value, scope) & TENSOR
        and not is_pattern(job, node)
    ):
        job.record("torch.Tensor.__getattr__", "runtime", job.text.start(node))
        through_proxy(job, node.value, node, scope)


def edit_access_by_name(job: Job, function: ast.Name, scope: Scope) -> None:
    """`getattr`, `hasattr` and `setattr`."""
    call = job.parents[function]
    if getattr(call, "func", None) is not function or len(call.args) < 2 or isinstance(call.args[0], ast.Starred):
        return
    if not job.inference.kind(call.args[0], scope) & TENSOR or job.is_skipped(call):
        return
    name = call.args[1].value if isinstance(call.args[1], ast.Constant) else None
    if name is None or (isinstance(name, str) and _differs_on_paddle(job, function.id, name)):
        job.record(f"torch.Tensor.{name or '__getattr__'}", "runtime", job.text.start(call))
        through_proxy(job, call.args[0], call, scope)


def _differs_on_paddle(job: Job, function: str, name: str) -> bool:
    own = {} if job.imports_paddle else paddle_only_members()
    if function == "setattr":
        return name in attributes.ASSIGNED or own.get(name, False)
    return name in own or (function == "getattr" and differs(name))

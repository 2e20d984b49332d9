"""Code that asks about torch by its name: keys of `sys.modules`, `__module__`, and a module's `__name__`."""

from __future__ import annotations

import ast

from .dynamic_imports import may_name_torch
from .job import Job
from .scopes import Scope


def edit_name_queries(job: Job, passes_modules: bool) -> None:
    """`passes_modules`: whether the file uses one of torch's modules as a value, so that a variable may hold it."""
    data = job.text.data
    if not job.holds_torch_tensors or not (passes_modules or b".modules" in data or b"__module__" in data):
        return
    for scope in job.outline.scopes:
        for node in scope.attributes:
            if not isinstance(node.ctx, ast.Load) or job.is_skipped(node):
                continue
            if node.attr == "modules" and job.names.dotted(node, scope) == "sys.modules":
                _edit_key(job, node, scope)
            elif not node.attr.startswith("__") or job.context.native or _is_key(job, node):
                continue
            elif node.attr == "__module__" and not _is_own_class(node.value):
                _as_call(job, node, "module_of", scope)
            elif node.attr == "__name__" and passes_modules and _may_be_module(node.value):
                _as_call(job, node, "name_of", scope)


def _edit_key(job: Job, modules: ast.expr, scope: Scope) -> None:
    user, key = job.parents[modules], None
    if isinstance(user, ast.Attribute) and isinstance(call := job.parents[user], ast.Call):
        if user.attr == "keys":
            modules, user = call, job.parents[call]
        elif user.attr == "get" and call.args:
            key = call.args[0]
    if isinstance(user, ast.Subscript) and user.value is modules and isinstance(user.ctx, ast.Load):
        key = user.slice
    elif isinstance(user, ast.Compare) and user.comparators[0] is modules:
        key = user.left if isinstance(user.ops[0], (ast.In, ast.NotIn)) else None
    if key is None or getattr(key, "id", getattr(key, "attr", "")) in ("__name__", "__package__", "__module__"):
        return
    is_literal = isinstance(key, ast.Constant)
    if is_literal and str(getattr(key, "value", "")).partition(".")[0] not in ("torch", "torchvision"):
        return
    if is_literal or (not job.context.native and may_name_torch(job, key, scope)):
        start, end = job.text.start(key), job.text.end(key)
        job.text.surround(start, end, job.runtime("module_key", scope, key) + "(", ")", end - start + 1)


def _is_key(job: Job, node: ast.expr) -> bool:
    user = job.parents[node]
    table = user.value if isinstance(user, ast.Subscript) else getattr(getattr(user, "func", None), "value", None)
    tables = [table, *getattr(user, "comparators", ())]
    return any(getattr(each, "attr", "") == "modules" for each in tables)


def _is_own_class(node: ast.expr) -> bool:
    """`self`, `cls`, `type(self)` and `self.__class__` are of a class that this project defines."""
    if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "type" and node.args:
        node = node.args[0]
    elif isinstance(node, ast.Attribute) and node.attr == "__class__":
        node = node.value
    return getattr(node, "id", "") in ("self", "cls")


def _may_be_module(node: ast.expr) -> bool:
    return not (isinstance(node, ast.Call) or getattr(node, "attr", "") == "__class__" or _is_own_class(node))


def _as_call(job: Job, node: ast.Attribute, function: str, scope: Scope) -> None:
    text = job.text
    start, end = text.start(node), text.end(node)
    dot = text.data.rindex(b".", text.end(node.value), end)
    text.surround(start, end, job.runtime(function, scope, node) + "(", ")", end - start + 1)
    text.replace(dot, end, "")

"""Editing `eval`, `exec` and `compile`. Their text is known only when they run, so the runtime rewrites it."""

from __future__ import annotations

import ast
import re

from paddleport_mappings.libraries import RUNTIME

from .job import Job
from .scopes import Scope

_NAMES = ("eval", "exec", "compile")
_MENTION = re.compile(rb"(?<![\w.])(?:builtins\.)?(?:eval|exec|compile)\b")


def edit_evaluated_text(job: Job) -> None:
    for scope in job.outline.scopes if _MENTION.search(job.text.data) else ():
        for node in (*scope.loads, *scope.attributes):
            name = getattr(node, "id", "") or getattr(node, "attr", "")
            if name in _NAMES and _is_builtin(job, node, scope) and not job.is_skipped(node):
                _edit(job, name, node, scope)


def _is_builtin(job: Job, node: ast.expr, scope: Scope) -> bool:
    if name := job.names.dotted(node, scope):
        return name.startswith("builtins.")
    return isinstance(node, ast.Name) and not scope.find(node.id, node.lineno)


def _postpones_annotations(job: Job) -> bool:
    """Text inherits that setting from the code that runs it."""
    futures = (each for each, _ in job.outline.imports if getattr(each, "module", "") == "__future__")
    return any(alias.name == "annotations" for each in futures for alias in each.names)


def _edit(job: Job, name: str, function: ast.expr, scope: Scope) -> None:
    text, call = job.text, job.parents[function]
    if not isinstance(call, ast.Call):
        return
    option = ", postponed=True" if name != "eval" and _postpones_annotations(job) else ""
    if call.func is function and name == "compile":
        job.record("torch.Tensor.__getattr__", "runtime", text.start(function))
        helper = "compile_postponed" if option else "compile_text"
        text.replace(text.start(function), text.end(function), job.runtime(helper, scope, function))
    elif call.func is function and call.args and not isinstance(call.args[0], ast.Starred):
        _wrap(job, call.args[0], f"for_{name}", "{}(", f"{option})", scope)
    elif getattr(call.func, "id", "") == "map" and call.args[0] is function and len(call.args) > 1 and name == "eval":
        _wrap(job, call.args[1], "for_eval", "map({}, ", ")", scope)


def _wrap(job: Job, given: ast.expr, helper: str, opening: str, closing: str, scope: Scope) -> None:
    if isinstance(given, ast.Call) and job.names.dotted(given.func, scope).startswith(f"{RUNTIME}.for_"):
        return
    start, end = job.text.start(given), job.text.end(given)
    extra = isinstance(given, (ast.Yield, ast.YieldFrom))
    job.record("torch.Tensor.__getattr__", "runtime", start)
    before = opening.format(job.runtime(helper, scope, given)) + "(" * extra
    job.text.surround(start, end, before, ")" * extra + closing, end - start + 1)

"""Proving that a value has no dimensions, so that Paddle's `backward()` and torch's agree on it."""

from __future__ import annotations

import ast
import re

from paddleport_mappings import resolve
from paddleport_mappings.kinds import NUMBER, only

from .job import Job
from .scopes import Scope
from .usage import values_reaching

_MAX_STEPS = 12
_REDUCTIONS = frozenset({"sum", "mean", "prod", "norm", "max", "min", "std", "var", "median", "nansum", "nanmean"})
_POINTWISE = frozenset({"abs", "neg", "sqrt", "square", "exp", "log", "float", "double", "clone", "cpu", "cuda"})
_LOSS_FUNCTION = re.compile(r"torch\.nn\.functional\.(\w+_loss|(binary_)?cross_entropy(_with_logits)?|kl_div)")
_LOSS_LAYER = re.compile(r"torch\.nn\.(?!Adaptive)\w+Loss")
_OTHER_REDUCTIONS = (None, "reduction", "reduce")  # None is `**options`


def is_scalar(job: Job, node: ast.expr, scope: Scope, steps: int = 0) -> bool:
    """Whether it is a number, or a 0-d tensor if it is a tensor at all."""
    if only(job.inference.kind(node, scope), NUMBER):
        return True
    if isinstance(node, ast.Call) and _reduces_everything(job, node, scope):
        return True
    parts = _made_pointwise_from(job, node, scope) if steps < _MAX_STEPS else []
    # Each part takes a share of the steps, so that variables which read each other cost little.
    return bool(parts) and all(is_scalar(job, part, where, steps + len(parts)) for part, where in parts)


def _made_pointwise_from(job: Job, node: ast.expr, scope: Scope) -> list[tuple[ast.expr, Scope]]:
    if isinstance(node, ast.BinOp):
        return [(node.left, scope), (node.right, scope)]
    if isinstance(node, ast.UnaryOp):
        return [(node.operand, scope)]
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
        return [(node.func.value, scope)] if node.func.attr in _POINTWISE and not (node.args or node.keywords) else []
    return values_reaching(job, node, scope)


def _torch_name(job: Job, function: ast.expr, scope: Scope) -> str:
    name = job.names.dotted(function, scope)
    return resolve(name).name if job.context.is_torch(name) else ""


def _keeps_default_reduction(call: ast.Call, operands: int) -> bool:
    is_spread = any(isinstance(each, ast.Starred) for each in call.args)
    is_named = any(
        each.arg in _OTHER_REDUCTIONS and getattr(each.value, "value", None) not in ("mean", "sum", "batchmean")
        for each in call.keywords
    )
    return len(call.args) <= operands and not is_spread and not is_named


def _reduces_everything(job: Job, call: ast.Call, scope: Scope) -> bool:
    if name := _torch_name(job, call.func, scope):
        if _LOSS_FUNCTION.fullmatch(name):
            return _keeps_default_reduction(call, 2)
        is_bare = len(call.args) == 1 and not call.keywords and not isinstance(call.args[0], ast.Starred)
        return is_bare and name.removeprefix("torch.") in _REDUCTIONS
    if isinstance(call.func, ast.Attribute):
        return call.func.attr in _REDUCTIONS and not (call.args or call.keywords)
    layers = values_reaching(job, call.func, scope)
    return bool(layers) and all(
        isinstance(made, ast.Call)
        and _LOSS_LAYER.fullmatch(_torch_name(job, made.func, where))
        and _keeps_default_reduction(made, 0)
        and not any(isinstance(each.ctx, ast.Store) for each, _ in job.mentions.get("reduction", ()))
        for made, where in layers
    )

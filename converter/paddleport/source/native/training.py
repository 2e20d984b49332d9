"""Layers' own methods, gradients that are kept, and how optimizers and schedulers meet."""

from __future__ import annotations

import ast
import re

from paddleport_mappings.libraries import HELPERS
from paddleport_mappings.native import habits
from paddleport_mappings.native.traits import LAYERS, OPTIMIZERS

from ..job import Job
from ..scopes import Scope
from ..shapes import attribute_to_call, method_to_call
from ..usage import callee
from .aliasing import label, outermost_loop
from .knowledge import Knowledge

# A layer's method: its helper, and the habit for which Paddle's own will not do.
_LAYER_METHODS = {
    "train": ("train", habits.OVERRIDES_TRAIN),
    "eval": ("evaluate", habits.OVERRIDES_TRAIN),
    "load_state_dict": ("load_state_dict", habits.OVERRIDES_LOADING),
    "_load_from_state_dict": ("load_own_state", habits.OVERRIDES_LOADING),
    "register_backward_hook": ("register_backward_hook", ""),
    "register_full_backward_hook": ("register_full_backward_hook", ""),
}
MEMBERS = frozenset({*_LAYER_METHODS, "parameters", "buffers", "param_groups"})
_FIRST_RATE = re.compile(rb"param_groups\[0\]\[[\"']lr[\"']\]")
_TO_LINE_END = re.compile(rb"[^\r\n]*")
_SCHEDULER = re.compile(r"LR$|LROnPlateau$|WarmRestarts$|[Ss]chedule")


def _optimizer_of(call: ast.Call) -> str:
    return next(map(label, (*call.args[:1], *(each.value for each in call.keywords if each.arg == "optimizer"))), "")


def steers_paddles(job: Job, call: ast.Call, scope: Scope, paddles: set[ast.AST]) -> bool:
    """Whether a statement of its own makes the only scheduler of an optimizer in `paddles`, made in this function."""
    statement, name = job.parents[call], _optimizer_of(call)
    if not name or not isinstance(statement, ast.Assign) or not label(statement.targets[0]):
        return False
    if not job.text.starts_line(statement) or job.text.rest_of_line(statement) is None:
        return False
    variable = scope.variables.get(name)
    stores = [node for node, _ in variable.bindings] if variable else []
    stores += [each for each in scope.attributes if isinstance(each.ctx, ast.Store) and label(each) == name]
    made = [getattr(job.parents[each], "value", None) for each in stores]
    if not made or not paddles.issuperset(made):
        return False
    if (loop := outermost_loop(job, call)) is not call and any(outermost_loop(job, each) is not loop for each in made):  # type: ignore[arg-type]
        return False
    reads = (job.parents[each] for each in (*scope.loads, *scope.attributes) if label(each) == name)
    users = (job.parents[each] if isinstance(each, ast.keyword) else each for each in reads)
    others = [job.parents[each] for each in users if each is not call and _SCHEDULER.search(callee(each))]
    # One of several may be chosen by an `if`.
    return all(
        [*map(label, getattr(each, "targets", ()))] == [label(statement.targets[0])]
        and all(isinstance(job.parents[one], ast.If) for one in (each, statement))
        for each in others
    )


def hand_to_optimizer(job: Job, call: ast.Call) -> None:
    statement = job.parents[call]
    handing = f"{_optimizer_of(call)}.set_lr_scheduler({label(statement.targets[0])})"
    end = job.text.end(statement)
    end += len(_TO_LINE_END.match(job.text.data, end)[0])  # type: ignore[index]
    job.text.replace(end, end, job.text.newline + job.text.indent(statement.lineno) + handing, 1 << 30)


class TrainingEditor:
    def __init__(self, job: Job, knowledge: Knowledge) -> None:
        self._job, self._knowledge, self._habits = job, knowledge, knowledge.traits.habits

    def _helper(self, name: str, torch_name: str, node: ast.expr, scope: Scope) -> str:
        self._job.record(torch_name, "helper", self._job.text.start(node))
        return f"{self._job.module(HELPERS, scope, node.lineno)}.{name}"

    def member(self, node: ast.Attribute, scope: Scope) -> None:
        job, call = self._job, self._job.parents[node]
        if node.attr == "param_groups":
            self._read_rate(node)
        elif not isinstance(call, ast.Call) or call.func is not node:
            return
        elif node.attr in ("parameters", "buffers"):
            if callee(job.parents[call]) == "next":  # Paddle gives a list
                start, end = job.text.start(call), job.text.end(call)
                job.text.surround(start, end, "iter(", ")", end - start + 1)
        elif self._needs_helper(node, call, scope):
            helper = self._helper(_LAYER_METHODS[node.attr][0], f"torch.nn.Module.{node.attr}", node, scope)
            job.moved_receivers.add(node.value)
            method_to_call(job.text, call, node, helper)

    def _needs_helper(self, node: ast.Attribute, call: ast.Call, scope: Scope) -> bool:
        habit, seen = _LAYER_METHODS[node.attr][1], self._knowledge.argument(node.value, scope).sorts
        if LAYERS in self._knowledge.runtime_families or (habit and habit not in self._habits):
            return False
        if callee(node.value) == "super":
            return True
        has_other_arguments = node.attr in ("train", "eval") and len(call.args) + len(call.keywords) > (
            node.attr == "train"
        )
        is_other = (seen and "module" not in seen) or re.search("optim|sched|scaler", label(node.value), re.IGNORECASE)
        return not has_other_arguments and not is_other

    def _read_rate(self, node: ast.Attribute) -> None:
        """`optimizer.param_groups[0]["lr"]` becomes `optimizer.get_lr()`, where that is all the project asks."""
        text, start = self._job.text, self._job.text.end(node) - len(node.attr)
        is_paddles = habits.OPENS_OPTIMIZERS not in self._habits and OPTIMIZERS not in self._knowledge.runtime_families
        if is_paddles and (found := _FIRST_RATE.match(text.data, start)):
            text.replace(start, found.end(), "get_lr()")

    def gradient(self, node: ast.Attribute, scope: Scope) -> None:
        """Paddle's `zero_grad` empties the tensor that `grad` gave, so what is kept must be a view of it."""
        job, parent = self._job, self._job.parents[node]
        is_assigned = isinstance(parent, ast.Assign) and not any(
            getattr(each, "attr", "") == "grad" for each in parent.targets
        )
        is_local = is_assigned and isinstance(parent.targets[0], ast.Name)
        is_cleared_later = any(each.attr == "zero_grad" and each.lineno > node.lineno for each in scope.attributes)
        is_collected = isinstance(parent, (ast.Return, ast.ListComp, ast.DictComp)) or callee(parent) == "append"
        if is_collected or (is_assigned and (is_cleared_later or not is_local)):
            attribute_to_call(job.text, node, self._helper("grad_of", "torch.Tensor.grad", node, scope))

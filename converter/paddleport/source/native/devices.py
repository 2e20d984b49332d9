"""Devices in native output. As in any Paddle program, tensors and layers start on Paddle's default device."""

from __future__ import annotations

import ast
import re

from paddleport_mappings.kinds import DTYPE, FLOAT_TENSOR, is_tensor
from paddleport_mappings.libraries import HELPERS, RUNTIME
from paddleport_mappings.native import habits
from paddleport_mappings.native.traits import LAYERS
from paddleport_mappings.rows import Argument

from ..evidence import looks_like_tensor
from ..job import PADDLE, Job
from ..scopes import Scope
from ..shapes import attribute_to_call, method_to_call
from ..usage import callee
from .hints import last_name, seems_a_layer
from .knowledge import Knowledge

MOVES = ("to", "cpu", "cuda", "type_as")
OF_LAYERS = ("to", "cuda", "double", "half", "bfloat16")
_DEFAULT_DEVICE = f"{RUNTIME}.default_device"
_IMPORTS_RUNTIME = re.compile(rf"^([ \t]*)(?:import|from) {RUNTIME}\b[^(\r\n\\#]*(?:#[^\r\n]*)?(\r?\n)", re.MULTILINE)
_END_THE_GRAPH = ("detach", "data", "numpy", "item", "tolist")


def chooses_the_device(job: Job, call: ast.Call, scope: Scope) -> bool:
    """For `torch.device(...)`: whether the program keeps it as the device that it works on."""
    parent = job.parents[call]
    statement = job.parents[parent] if isinstance(parent, ast.IfExp) else parent
    tests = [job.text.of(each.test) for each in (parent, *call.args) if isinstance(each, ast.IfExp)]
    is_choice = any("is_cuda" not in each for each in tests)  # that only follows a tensor
    is_at_start = not scope.parent or getattr(scope.node, "name", "") == "main"
    is_named = any(last_name(each).lower() in ("device", "dev") for each in getattr(statement, "targets", ()))
    return is_named and (is_choice or is_at_start) and len(call.args) + len(call.keywords) == 1


def _is_literal(job: Job, node: ast.expr, *devices: str) -> bool:
    is_wrapped = callee(node) == "device" and len(node.args) == 1 and node.func in job.claimed  # type: ignore[attr-defined]
    return getattr(node.args[0] if is_wrapped else node, "value", "") in devices  # type: ignore[attr-defined]


def _names_a_dtype(job: Job, call: ast.Call, scope: Scope) -> bool:
    """For a call of `to`."""
    kinds = (job.inference.kind(each, scope) for each in call.args)
    names = [*map(last_name, call.args), *(each.arg or "dtype" for each in call.keywords)]
    return any(each == DTYPE or is_tensor(each) for each in kinds) or any("type" in each.lower() for each in names)


def _makes_a_layer(job: Job, receiver: Argument, scope: Scope) -> bool:
    return callee(receiver.node)[:1].isupper() and seems_a_layer(job, receiver.node, scope)


def _leaves_torch(job: Job, node: ast.AST) -> bool:
    """As in `x.cpu().detach().numpy()`."""
    while isinstance(parent := job.parents[node], ast.Attribute) or getattr(parent, "func", None) is node:
        if getattr(node := parent, "attr", "") in ("numpy", "item", "tolist"):
            return True
    return False


def moves_a_gradient(job: Job, call: ast.Call, receiver: Argument, scope: Scope, has_cards: bool) -> bool:
    given = [*call.args, *(each.value for each in call.keywords if each.arg in ("device", None))]
    names_a_device = not all(job.inference.kind(each, scope) == DTYPE for each in given)
    if has_cards and names_a_device and callee(call) != "type_as":
        return True
    if receiver.has_gradient is False or not receiver.kind & FLOAT_TENSOR:
        return False
    if getattr(job.parents[call], "attr", "") in _END_THE_GRAPH or _makes_a_layer(job, receiver, scope):
        return False
    if callee(call) == "cpu" or any(getattr(each, "value", "") == "cpu" for each in given):
        return True
    if callee(call) == "to" and not names_a_device:
        return False
    # With one device in use, the tensor is there already.
    goes_to_host = any(each.attr == "cpu" and not _leaves_torch(job, job.parents[each]) for each in scope.attributes)
    return goes_to_host or (bool(receiver.has_gradient) and callee(call) != "type_as")


def keeping_default_device(converted: str, found: frozenset[str]) -> str:
    """Importing the runtime makes the CPU the default, as in torch. Paddle's own optimizers need the accelerator."""
    if not found >= {habits.NAMES_ACCELERATOR, habits.PLACES_TENSORS} or _DEFAULT_DEVICE in converted:
        return converted
    found_imports = [*_IMPORTS_RUNTIME.finditer(converted)]
    at_top = [each for each in found_imports if not each[1]]
    for each in reversed(at_top[:1] or found_imports):
        added = f"{each[1]}import {_DEFAULT_DEVICE}  # noqa: F401{each[2]}"
        converted = converted[: each.end()] + added + converted[each.end() :]
    return converted


class DeviceEditor:
    def __init__(self, job: Job, knowledge: Knowledge) -> None:
        self._job, self._knowledge, self._habits = job, knowledge, knowledge.traits.habits

    def _helper(self, name: str, node: ast.expr, scope: Scope) -> str:
        self._job.record(f"torch.Tensor.{getattr(node, 'attr', 'device')}", "helper", self._job.text.start(node))
        return f"{self._job.module(HELPERS, scope, node.lineno)}.{name}"

    def _only_places(self, node: ast.expr, scope: Scope) -> bool:
        """Whether it only says where torch is to put a tensor."""
        job, parent = self._job, self._job.parents[node]
        if isinstance(parent, ast.Assign) and isinstance(target := parent.targets[0], ast.Name) and scope.parent:
            reads = job.outline.reads(scope).get(target.id, ())
            is_local = target.id not in job.outline.read_from_inside(scope) and target.id not in scope.declared
            return is_local and all(job.parents[each] is not parent and self._is_given(each) for each in reads)
        return self._is_given(node)

    def _is_given(self, node: ast.expr) -> bool:
        parent = self._job.parents[node]
        call = self._job.parents[parent] if getattr(parent, "arg", "") == "device" else parent
        is_torchs = getattr(call, "func", None) in self._job.claimed and callee(call) != "device"
        return isinstance(call, ast.Call) and (is_torchs or callee(call) == "to" or callee(call).startswith("new_"))

    def attribute(self, node: ast.Attribute, scope: Scope) -> None:
        """Paddle's `device` and `is_cuda` know no custom device."""
        job, parent = self._job, self._job.parents[node]
        if node.attr == "is_cuda":
            if habits.NAMES_ACCELERATOR in self._habits:
                attribute_to_call(job.text, node, self._helper("is_cuda", node, scope))
        elif self._only_places(node, scope):
            if looks_like_tensor(job, node.value, scope):
                job.text.replace(job.text.end(node) - len("device"), job.text.end(node), "place")
        elif (
            habits.NAMES_ACCELERATOR in self._habits
            and isinstance(parent, (ast.Attribute, ast.Compare))
            and looks_like_tensor(job, node.value, scope)
        ):
            attribute_to_call(job.text, node, self._helper("device_of", node, scope))

    def move_layer(self, node: ast.Attribute, scope: Scope) -> bool:
        """Paddle's layers cast their integer buffers too, and take no tensor in `to`. False if there is no edit."""
        job, call = self._job, self._job.parents[node]
        if getattr(call, "func", None) is not node or LAYERS in self._knowledge.runtime_families:
            return False
        seen = self._knowledge.argument(node.value, scope).sorts
        if not ("module" in seen if seen else seems_a_layer(job, node.value, scope)) or callee(node.value) == "super":
            return False
        is_cast = _names_a_dtype(job, call, scope) if node.attr == "to" else not call.args + call.keywords
        has_cards = habits.CHOOSES_CARDS in self._habits
        has_format = any(each.arg == "memory_format" for each in call.keywords)
        if not (has_cards if node.attr == "cuda" else is_cast or has_format or (has_cards and node.attr == "to")):
            return False
        job.moved_receivers.add(node.value)
        method_to_call(job.text, call, node, self._helper(node.attr, node, scope))
        return True

    def channels_last(self, node: ast.expr, scope: Scope) -> bool:
        """Only the helper `to` takes this name from the helpers. False if there is no edit."""
        job, keyword = self._job, self._job.parents[node]
        call = job.parents[keyword] if getattr(keyword, "arg", "") == "memory_format" else keyword
        if callee(call) != "to" or getattr(call.func, "value", None) not in job.moved_receivers:
            return False
        job.record("torch.channels_last", "helper", job.text.start(node))
        helpers = job.module(HELPERS, scope, node.lineno)
        job.text.replace(job.text.start(node), job.text.end(node), f"{helpers}.channels_last")
        return True

    def any_accelerator(self, choice: ast.IfExp, scope: Scope) -> ast.expr | None:
        """For a choice by `torch.cuda.is_available()`. Gives what was replaced as a whole, if anything.

        `"cuda" if torch.cuda.is_available() else "cpu"` is what Paddle takes for its default device.
        """
        job, around = self._job, self._job.parents[choice]
        is_wrapped = callee(around) == "device" and around.func in job.claimed and around.args == [choice]
        is_usual = _is_literal(job, choice.body, "cuda", "cuda:0") and _is_literal(job, choice.orelse, "cpu")
        if is_usual and self._habits.isdisjoint({habits.INSPECTS_DEVICES, habits.CHOOSES_CARDS}):
            whole: ast.expr = around if is_wrapped else choice
            job.record("torch.device", "paddle", job.text.start(whole))
            paddle = job.module(PADDLE, scope, whole.lineno)
            job.text.replace(job.text.start(whole), job.text.end(whole), f"{paddle}.get_device()")
            return whole
        is_named = isinstance(choice.body, (ast.Constant, ast.JoinedStr)) and "cuda" in job.text.of(choice.body)
        if not is_wrapped and is_named and isinstance(around, ast.Assign) and habits.PLACES_TENSORS in self._habits:
            start, end = job.text.start(choice), job.text.end(choice)
            job.text.surround(start, end, self._helper("use_device", choice, scope) + "(", ")", end - start + 1)
        return None

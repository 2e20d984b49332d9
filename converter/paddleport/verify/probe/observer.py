"""Turns what a program does into events that have the same keys on both sides."""

from __future__ import annotations

import inspect
import itertools
import weakref
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from .recording import Key

if TYPE_CHECKING:
    from .frameworks import Framework

# A file, the number of a statement in it, a part of that (0 for its result), and whether that was read from a tensor.
Where = tuple[str, int, int, bool]

_ITEMS_PER_CONTAINER = 16
_NUMBER_OCCURRENCES = 8
_TRACED_BACKWARD_PASSES = 2
_UNNAMED = "a tensor of "
# In place of a gradient. The two sides free a discarded model at different times.
FREED = ["freed"]
_NUMBERS = (bool, int, float, complex, np.number, np.bool_)


class Event(NamedTuple):
    key: Key
    # By label: a Snapshot, a Python number, or a layer's or an optimizer's setting as a one-item list.
    items: dict[str, Any]
    tensors: dict[str, Any]
    where: Where | None = None
    # For the output of a normalisation, what it adds to the variance.
    eps: float | None = None


def is_kept(occurrence: int) -> bool:
    """All of the first 256, then 128 of each doubling, so that a long loop needs little room."""
    return occurrence < 256 or occurrence % (1 << (occurrence.bit_length() - 8)) == 0


@cache
def _setting_names(layer_type: Any) -> list[str]:
    base = next(each for each in inspect.getmro(layer_type) if each.__module__.startswith(("torch.", "paddleport_rt.")))
    return ["training", *inspect.signature(base.__init__).parameters]  # type: ignore[misc]


def _settings(prefix: str, values: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    for name, value in values.items():
        numbers = value if isinstance(value, (tuple, list)) else [value]
        if isinstance(value, str):
            yield f"{prefix}.{name}", [value]
        elif numbers and all(isinstance(number, (bool, int, float)) for number in numbers):
            yield f"{prefix}.{name}", [[float(number) for number in numbers]]


class Observer:
    """Subclasses record the events, or compare them with a recording."""

    def __init__(self, framework: Framework) -> None:
        self.framework = framework
        self.active = True
        self.enter_scope("")

    def enter_scope(self, scope: str) -> None:
        """Start afresh, as for each test of a suite."""
        self.scope = scope
        self.counts: Counter[Any] = Counter()
        self.module_path: list[str] = []
        self.in_backward = self.in_grad = False
        self._in_mapped_call = False
        self._known: dict[int, tuple[Any, str]] = {}
        self._leaves: dict[str, Any] = {}
        self._described: weakref.WeakValueDictionary[int, Any] = weakref.WeakValueDictionary()

    def handle(self, event: Event) -> None:
        raise NotImplementedError

    def site(self, where: Where) -> Key | None:
        """The place in the original that this place stands for."""
        return where[:3]

    def is_wanted(self, key: Key) -> bool:
        return True

    def is_expected(self, key: Key) -> bool:
        """Whether the event counts even if it holds nothing."""
        return key[1] in ("backward", "step")

    def is_traced(self, key: Key) -> bool:
        return self.counts["backward"] < _TRACED_BACKWARD_PASSES

    def name_of(self, thing: Any) -> str | None:
        reference, name = self._known.get(id(thing), (None, None))
        return name if reference and reference() is thing else None

    def _name(self, thing: Any, name: str) -> None:
        self._known[id(thing)] = weakref.ref(thing, lambda _, key=id(thing): self._known.pop(key, None)), name  # type: ignore[misc]

    def _next(self, *counter: Any) -> int:
        key = counter if counter[1:] else counter[0]
        self.counts[key] += 1
        return self.counts[key] - 1

    def _emit(
        self, key: Key, found: Iterator[tuple[str, Any]], where: Where | None = None, eps: float | None = None
    ) -> dict[str, Any]:
        self.active = False  # reading values must not count as the program's doing
        try:
            items = dict(found)
            tensors = {label: item for label, item in items.items() if isinstance(item, self.framework.tensor_type)}
            items |= {label: self.framework.snapshot(tensor) for label, tensor in tensors.items()}
        finally:
            self.active = True
        if items or self.is_expected(key):
            self.handle(Event(key, items, tensors, where, eps))
        return tensors

    def _contents(self, value: Any, label: str, numbers: bool, depth: int = 0) -> Iterator[tuple[str, Any]]:
        if isinstance(value, self.framework.tensor_type):
            yield label, value
        elif isinstance(value, _NUMBERS):
            if numbers:
                yield label, complex(value)
        elif isinstance(value, (list, tuple, dict)) and depth < 3:
            pairs = dict.items(value) if isinstance(value, dict) else enumerate(value)
            for position, (key, item) in enumerate(itertools.islice(pairs, _ITEMS_PER_CONTAINER)):
                yield from self._contents(
                    item, f"{label}[{key if type(key) is str else position!r}]", numbers, depth + 1
                )
        elif isinstance(value, self.framework.module_type):
            yield from self._module_contents(value, label)
        elif isinstance(value, self.framework.optimizer_type) and hasattr(value, "param_groups"):
            yield from self._optimizer_settings(value, label)

    def _module_contents(self, module: Any, label: str) -> Iterator[tuple[str, Any]]:
        """Settings and initial values, the first time that a layer is seen."""
        if not hasattr(module, "_modules"):  # its __init__ has not run yet
            return
        yield from _settings(label, {"training": module.training})
        if id(module) not in self._described:
            self._described[id(module)] = module
            names = _setting_names(module.__class__)
            yield from _settings(label, {name: vars(module)[name] for name in names if name in vars(module)})
            for name, tensor in (*module._parameters.items(), *module._buffers.items()):
                yield from self._contents(tensor, f"{label}.{name}", False)
            for name, child in module._modules.items():
                if child is not None and id(child) not in self._described:
                    yield from self._contents(child, f"{label}.{name}", False)

    @staticmethod
    def _optimizer_settings(optimizer: Any, label: str) -> Iterator[tuple[str, Any]]:
        for number, group in enumerate(optimizer.param_groups):
            yield from _settings(f"{label}.param_groups[{number}]", {**group, "params": len(group["params"])})

    def see(self, where: Where, value: Any) -> Any:
        if not self.active or (site := self.site(where)) is None or self._in_mapped_call:
            return value
        occurrence = self._next(site)
        if not is_kept(occurrence):
            return value
        key = (self.scope, "value", *site, occurrence)
        if self.is_wanted(key):
            numbers = where[3] or occurrence < _NUMBER_OCCURRENCES
            for label, tensor in self._emit(key, self._contents(value, "", numbers), where).items():
                self._follow(tensor, (*key, label), where)
        return value

    def _follow(self, tensor: Any, key: Key, where: Where) -> None:
        """Leaves are compared after each backward pass; other gradients only help to place a fault."""
        if not self.framework.requires_grad(tensor) or self.name_of(tensor):
            return
        if tensor.is_leaf:
            self._add_leaf(tensor, f"{_UNNAMED}{key[2]} {key[3]}.{key[4]}.{key[5]}{key[6]}")
        elif self.is_traced(gradient_key := (key[0], "gradient", *key[2:])):

            def hook(gradient: Any) -> None:
                if self.active and self.is_wanted(gradient_key) and not self._next(gradient_key):
                    self._emit(gradient_key, self._contents(gradient, key[6], False), where)

            self.framework.on_gradient(tensor, hook)

    def _add_leaf(self, tensor: Any, name: str) -> None:
        self._leaves.pop(self.name_of(tensor) or "", None)
        self._name(tensor, name)
        self._leaves[name] = weakref.ref(tensor)

    def _name_modules(self, root: Any) -> None:
        kind = type(root).__name__
        prefix = f"{self.module_path[-1]}.({kind})" if self.module_path else kind
        number = self._next("modules", prefix)
        prefix += f"#{number + 1}" if number else ""
        for name, module in root.named_modules(prefix=prefix):
            if not self.name_of(module):
                self._name(module, name)
        for name, parameter in root.named_parameters(prefix=prefix):
            if (self.name_of(parameter) or _UNNAMED).startswith(_UNNAMED):
                self._add_leaf(parameter, name)

    def call_module(self, module: Any, call: Callable[[], Any]) -> Any:
        if not self.active:
            return call()
        if not self.name_of(module):
            self._name_modules(module)
        if self._in_mapped_call:
            return call()
        self.module_path.append(path := str(self.name_of(module)))
        try:
            output = call()
            occurrence = self._next("module", path)
            if self.active and is_kept(occurrence) and self.is_wanted(key := (self.scope, "module", path, occurrence)):
                buffers = (self._contents(each, f".{name}", False) for name, each in module._buffers.items())
                eps = vars(module).get("eps")
                found = itertools.chain(self._contents(output, "output", False), *buffers)
                self._emit(key, found, eps=eps if isinstance(eps, float) and eps > 0 else None)
            return output
        finally:
            del self.module_path[-1:]

    def call_mapped(self, _: Any, call: Callable[[], Any]) -> Any:
        """The two sides divide the work in different ways, as `vmap` does with its batch. Only the result counts."""
        outer, self._in_mapped_call = self._in_mapped_call, True
        try:
            return call()
        finally:
            self._in_mapped_call = outer

    def call_unwatched(self, _: Any, call: Callable[[], Any]) -> Any:
        """Each side checks gradients with calls and draws of its own choice. Only the verdict counts."""
        outer, self.active = self.active, False
        try:
            return call()
        finally:
            self.active = outer

    def differentiate(self, _: Any, call: Callable[[], Any]) -> Any:
        outer, self.in_grad = self.in_grad, True
        try:
            return call()
        finally:
            self.in_grad = outer

    def backward(self, loss: Any, call: Callable[[], Any]) -> Any:
        if not self.active or self.in_backward:
            return call()
        self._emit((self.scope, "loss", self.counts["backward"]), self._contents(loss, "loss", False))
        self.in_backward = True
        try:
            result = call()
        finally:
            self.in_backward = False
            key = (self.scope, "backward", self._next("backward"))  # a pass that raises has used its number too
        leaves = {name: reference() for name, reference in self._leaves.items()}
        self._leaves = {name: self._leaves[name] for name, leaf in leaves.items() if leaf is not None}
        gradients = (
            (name, FREED if leaf is None else leaf.grad if leaf.is_leaf else None) for name, leaf in leaves.items()
        )
        if self.active:
            self._emit(key, ((name, gradient) for name, gradient in gradients if gradient is not None))
        return result

    def step(self, optimizer: Any, moment: str) -> None:
        """`moment` is "before step" or "step". Optimizers that wrap or extend another count once."""
        self.counts["open steps"] += 1 if moment == "before step" else -1
        if not self.active or self.counts["open steps"] != (moment == "before step"):
            return
        parameters = [parameter for group in optimizer.param_groups for parameter in group["params"]]
        for parameter in parameters:
            if not self.name_of(parameter):
                self._add_leaf(parameter, f"{_UNNAMED}an optimizer {self._next('parameters')}")
        named = ((str(self.name_of(parameter)), parameter) for parameter in parameters)
        settings = self._optimizer_settings(optimizer, type(optimizer).__name__)
        self._emit((self.scope, moment, self._next(moment)), itertools.chain(settings, named))

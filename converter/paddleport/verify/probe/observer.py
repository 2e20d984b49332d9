"""Turns what a program does into events that have the same keys on both sides."""

from __future__ import annotations

import contextlib
import itertools
import threading
import weakref
from collections import Counter
from collections.abc import Callable, Iterator
from time import perf_counter
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from . import statements as roles
from .contents import FIELD, Contents, Found, Setting, optimizer_settings
from .instrumenting import Where
from .recording import Key
from .sketches import Snapshot

if TYPE_CHECKING:
    from .frameworks import Framework

# How often a statement's Python numbers and NumPy arrays are compared, unless they come straight from a tensor.
NUMBER_OCCURRENCES = 8
_TRACED_BACKWARD_PASSES = 2
_UNNAMED = "a tensor of "
# In place of a gradient. The two sides free a discarded model at different times.
FREED = Setting("freed")


class Event(NamedTuple):
    key: Key
    # By label: a Snapshot, a Python number, a Setting, or None for what cannot be read.
    items: dict[str, Any]
    # The tensors and arrays that the snapshots were taken of.
    tensors: dict[str, Any]
    where: Where | None = None
    # The layer or the optimizer.
    owner: Any = None


class Observer:
    """Subclasses record the events, or compare them with a recording."""

    def __init__(self, framework: Framework) -> None:
        self.framework, self.stopwatch = framework, framework.stopwatch
        self.active, self.in_worker = True, False
        self._lock = threading.RLock()
        self._is_reading = False
        self.enter_scope("")

    def enter_scope(self, scope: str) -> None:
        """Reset all counts and state, as at the start of each test in a suite."""
        self.scope, self._thread = scope, threading.get_ident()
        self.counts: Counter[Any] = Counter()
        self.module_path: list[str] = []
        self.running_module = 0  # the id of the innermost layer
        self.in_backward = self.in_grad = False
        self._in_mapped_call = self.is_recomputing = False
        self._failure: tuple[BaseException | None, str] = (None, "")
        self._known: dict[int, tuple[Any, str]] = {}
        self._leaves: dict[str, Any] = {}
        self._contents = Contents(self.framework)

    def leave_to_parent(self) -> None:
        """In a forked process."""
        self._lock, self._is_reading, self.active = threading.RLock(), False, False

    def enter_worker(self, scope: str, name: str) -> None:
        """In a loader's new process. `name` is unique to it, and fit for a file."""
        self.active = self.in_worker = True
        self.enter_scope(scope)

    def handle(self, event: Event) -> dict[str, Any] | None:
        """May return torch's numbers, by label, for the program to continue with."""
        raise NotImplementedError

    def is_wanted(self, key: Key, where: Where | None = None, value: Any = None) -> bool:
        """The last part of the key is how often this has happened before."""
        raise NotImplementedError

    def on_branch(self, site: Key, where: Where, truth: bool) -> bool:
        raise NotImplementedError

    def on_choice(self, key: Key, where: Where, value: Any) -> Any:
        raise NotImplementedError

    def on_reading(self, key: Key, value: Any) -> Any:
        raise NotImplementedError

    def site(self, where: Where) -> Key | None:
        """The place in the original that this place stands for."""
        return where[:3]

    def is_expected(self, key: Key) -> bool:
        """Whether the event counts even if it holds nothing."""
        return key[1] in ("backward", "step")

    def is_traced(self, key: Key) -> bool:
        return self.counts["backward"] < _TRACED_BACKWARD_PASSES

    @property
    def is_in_order(self) -> bool:
        """Whether both sides run the program's code here in the same order."""
        is_free = self.in_backward or self.in_grad or self._in_mapped_call or self.is_recomputing or self._is_reading
        return self.active and not is_free and threading.get_ident() == self._thread

    def name_of(self, thing: Any) -> str | None:
        reference, name = self._known.get(id(thing), (None, None))
        return name if reference and reference() is thing else None

    def _name(self, thing: Any, name: str) -> None:
        self._known[id(thing)] = weakref.ref(thing, lambda _, key=id(thing): self._known.pop(key, None)), name  # type: ignore[misc]

    def count(self, *counter: Any) -> int:
        """How often this has happened before."""
        key = counter if counter[1:] else counter[0]
        self.counts[key] += 1
        return self.counts[key] - 1

    @contextlib.contextmanager
    def reading_values(self) -> Iterator[None]:
        """A context for reading tensors. What happens inside is not observed, and is not counted in the step time."""
        with self._lock:
            start, watched = perf_counter(), self.stopwatch.watching
            outer, self._is_reading = self._is_reading, True
            try:
                with self.framework.unwatched():
                    yield
            finally:
                self._is_reading, self.stopwatch.watching = outer, watched + perf_counter() - start

    def _snapshot(self, value: Any) -> Snapshot | None:
        return Snapshot(f"{value.dtype} array", value) if type(value) is np.ndarray else self.framework.snapshot(value)

    def emit(self, key: Key, found: Found, where: Where | None = None, owner: Any = None) -> tuple[Event, Any]:
        with self.reading_values():
            items, kinds = dict(found), (self.framework.tensor_type, np.ndarray)
            tensors = {label: item for label, item in items.items() if isinstance(item, kinds)}
            items |= {label: self._snapshot(tensor) for label, tensor in tensors.items()}
            event = Event(key, items, tensors, where, owner)
            return event, self.handle(event) if items or self.is_expected(key) else None

    def _is_watching(self) -> bool:
        if self._is_reading:
            with self._lock:  # another thread waits for its turn
                return self.active and not self._is_reading
        return self.active

    def see(self, where: Where, value: Any) -> Any:
        if not self._is_watching() or (site := self.site(where)) is None or self._in_mapped_call or self.is_recomputing:
            return value
        counts, role = self.counts, where[3]
        occurrence = counts[site]
        counts[site] = occurrence + 1
        key = (self.scope, "value", *site, occurrence)
        if not self.is_wanted(key, where, value):
            return value
        numbers = role == roles.READ or (
            occurrence < NUMBER_OCCURRENCES and role in (roles.ORDINARY, roles.LEAVING) and self.is_in_order
        )
        if not numbers and type(value) in (bool, int, float, str, type(None)) and not self.is_expected(key):
            return value
        event, substitutes = self.emit(key, self._contents.of(value, "", numbers), where)
        for label, tensor in event.tensors.items() if isinstance(where[2], int) else ():
            if FIELD not in label and type(tensor) is not np.ndarray:
                self._follow(tensor, (*key, label), where)
        return type(value)(substitutes[""]) if substitutes and "" in substitutes else value

    def branch(self, where: Where, truth: bool) -> bool:
        if not self.is_in_order or self.in_worker or (site := self.site(where)) is None:
            return truth
        return self.on_branch(site, where, truth)

    def choose(self, where: Where, value: Any) -> Any:
        first = value[0] if isinstance(value, tuple) and value else value
        if not isinstance(first, self.framework.tensor_type) or not self._is_watching() or self._in_mapped_call:
            return value
        if (site := self.site(where)) is None:
            return value
        return self.on_choice((self.scope, "choice", *site, self.count(site)), where, value)

    def read(self, where: Where, value: Any) -> Any:
        site = self.site(where) if self.active else None
        return value if site is None else self.reading(site, value)

    def reading(self, site: Key, value: Any) -> Any:
        if not self.is_in_order:
            return value
        return self.on_reading((self.scope, "reading", *site, self.count("reading", *site)), value)

    def in_order(self, where: Where, value: Any) -> Any:
        """A set of tensors follows their addresses, so both sides take it by their names."""
        if type(value) is set and value and all(map(self.name_of, value)):
            return sorted(value, key=lambda tensor: self.name_of(tensor) or "")
        return value

    @staticmethod
    def clear(where: Where, value: Any) -> Any:
        """Both sides clear uninitialised memory, so that it compares equal."""
        if type(value) is np.ndarray and value.flags.owndata and value.dtype.kind in "biufc":
            return np.zeros(value.shape, value.dtype, "F" if np.isfortran(value) else "C")
        return value

    def _follow(self, tensor: Any, key: Key, where: Where) -> None:
        """Leaves are compared after each backward pass; other gradients only help to place a fault."""
        if not self.framework.requires_grad(tensor) or self.name_of(tensor):
            return
        if tensor.is_leaf:
            self._add_leaf(tensor, f"{_UNNAMED}{key[2]} {key[3]}.{key[4]}.{key[5]}{key[6]}")
        elif self.is_traced(gradient_key := (key[0], "gradient", *key[2:])):

            def hook(gradient: Any) -> None:
                if self.active and not self.count(gradient_key):
                    self.emit(gradient_key, self._contents.of(gradient, key[6]), where)

            self.framework.on_gradient(tensor, hook)

    def _add_leaf(self, tensor: Any, name: str) -> None:
        self._leaves.pop(self.name_of(tensor) or "", None)
        self._name(tensor, name)
        self._leaves[name] = weakref.ref(tensor)

    def _name_modules(self, root: Any) -> None:
        kind = self.framework.class_name(root)
        prefix = f"{self.module_path[-1]}.({kind})" if self.module_path else kind
        number = self.count("modules", prefix)
        prefix += f"#{number + 1}" if number else ""
        for name, module in root.named_modules(prefix=prefix):
            if not self.name_of(module):
                self._name(module, name)
        for name, parameter in root.named_parameters(prefix=prefix):
            if (self.name_of(parameter) or _UNNAMED).startswith(_UNNAMED):
                self._add_leaf(parameter, name)

    def call_module(self, module: Any, call: Callable[[], Any]) -> Any:
        if not self._is_watching():
            return call()
        if not self.name_of(module):
            self._name_modules(module)
        if self._in_mapped_call or self.is_recomputing:
            return call()
        self.module_path.append(path := str(self.name_of(module)))
        outer, self.running_module = self.running_module, id(module)
        try:
            output = call()
            key = (self.scope, "module", path, self.count("module", path))
            if self.active and self.is_wanted(key):
                buffers = (self._contents.of(each, f".{name}") for name, each in module._buffers.items())
                self.emit(key, itertools.chain(self._contents.of(output, "output"), *buffers), owner=module)
            return output
        except Exception as error:
            self._failure = self._failure if self._failure[0] is error else (error, path)
            raise
        finally:
            del self.module_path[-1:]
            self.running_module = outer

    def failed_layer(self, error: BaseException) -> str | None:
        """The innermost layer that this error came out of."""
        return self._failure[1] if self._failure[0] is error else None

    def deliver(self, _: Any, call: Callable[[], Any]) -> Any:
        """A loader's batch, whether or not the loop that takes it is in the project."""
        batch = call()
        if self.is_in_order and self.is_wanted(key := (self.scope, "batch", self.count("batch"))):
            self.emit(key, self._contents.of(batch, "the batch", numbers=True))
        return batch

    def call_mapped(self, _: Any, call: Callable[[], Any]) -> Any:
        """The two sides divide the work in different ways, as `vmap` does with its batch. Only the result counts."""
        return self._call_with("_in_mapped_call", True, call)

    def call_unwatched(self, _: Any, call: Callable[[], Any]) -> Any:
        """For `gradcheck`, whose calls and draws differ between the frameworks. Only its result is compared."""
        return self._call_with("active", False, call)

    def recomputable(self, function: Callable[..., Any]) -> Callable[..., Any]:
        """For a checkpointed function, which the two sides run again a different number of times.

        Only its first run is compared. Later runs count from where the first began, so they get its draws and choices.
        """
        start: Counter[Any] | None = None

        def run(*args: Any, **kwargs: Any) -> Any:
            nonlocal start
            if start is None:
                start = self.counts.copy()
                return function(*args, **kwargs)
            counts, self.counts = self.counts, start.copy()
            try:
                return self._call_with("is_recomputing", True, lambda: function(*args, **kwargs))
            finally:
                self.counts = counts

        return run

    def differentiate(self, _: Any, call: Callable[[], Any]) -> Any:
        return self._call_with("in_grad", True, call)

    def _call_with(self, flag: str, value: bool, call: Callable[[], Any]) -> Any:
        outer = getattr(self, flag)
        setattr(self, flag, value)
        try:
            return call()
        finally:
            setattr(self, flag, outer)

    def backward(self, loss: Any, call: Callable[[], Any]) -> Any:
        if not self.active or self.in_backward:
            return call()
        self.emit((self.scope, "loss", self.counts["backward"]), self._contents.of(loss, "loss"))
        try:
            result = self._call_with("in_backward", True, call)
        finally:
            key = (self.scope, "backward", self.count("backward"))  # a pass that raises has used its number too
        self.stopwatch.lap("backward")
        if self.active:
            self.emit(key, self._gradients())
        return result

    def _gradients(self) -> Found:
        leaves = {name: reference() for name, reference in self._leaves.items()}
        self._leaves = {name: self._leaves[name] for name, leaf in leaves.items() if leaf is not None}
        for name, leaf in leaves.items():
            if (gradient := FREED if leaf is None else leaf.grad if leaf.is_leaf else None) is not None:
                yield name, gradient

    def step(self, optimizer: Any, moment: str) -> None:
        """`moment` is "before step" or "step". Optimizers that wrap or extend another count once."""
        self.counts["open steps"] += 1 if moment == "before step" else -1
        if not self.active or self.counts["open steps"] != (moment == "before step"):
            return
        if moment == "step":
            self.stopwatch.lap("step")
        key, settings = (
            (self.scope, moment, self.count(moment)),
            optimizer_settings(self.framework, optimizer, type(optimizer).__name__),
        )
        is_compared = self.is_wanted((self.scope, "before step", key[2]), value=optimizer)
        self.emit(
            key, itertools.chain(settings, self._parameters(optimizer)) if is_compared else iter(()), owner=optimizer
        )

    def _parameters(self, optimizer: Any) -> Found:
        for parameter in (parameter for group in self.framework.groups_of(optimizer) for parameter in group["params"]):
            if not self.name_of(parameter):
                self._add_leaf(parameter, f"{_UNNAMED}an optimizer {self.count('parameters')}")
            yield str(self.name_of(parameter)), parameter

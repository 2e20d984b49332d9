"""Writes the original's events and draws to a recording, each value with its bound."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from typing import Any

import numpy as np

from . import choices, factors, shadows, sketches, surroundings, tolerance
from . import statements as roles
from .contents import Setting
from .instrumenting import Where
from .learner import Learner
from .observer import NUMBER_OCCURRENCES, Event, Observer
from .on_torch import Torch
from .recording import ABOUT, Array, Key, Writer, is_seed
from .sketches import SINGLE_EPSILON, Snapshot
from .tolerance import Bound

_SMALL_SAMPLE, _LARGE_SAMPLE, _LARGEST_WHOLE, _WHOLE = 2**11, 2**16, 2**24, 2**62
# Early occurrences get the large sample, until the recording is this long.
_DETAILED_OCCURRENCES, _DETAILED_BYTES = 4, 2**27
# Weights drift apart slowly, so Paddle takes torch's now and then.
_STEPS_BETWEEN_WEIGHTS = 64


def _is_kept(occurrence: int, first: int = 8) -> bool:
    """The first 2**first occurrences, then a fixed number in each doubling, so that a long loop stays small."""
    return occurrence % (1 << max(occurrence.bit_length() - first, 0)) == 0


def _bound(item: Snapshot, count: int) -> Bound:
    if item.shadow is None:
        return tolerance.exact_bound(item.dtype)
    values, shadow = sketches.sample(item.values, count), sketches.sample(item.shadow, count)
    bound = tolerance.measured_bound(item.dtype, values, shadow, item.precision)
    if item.values.size > count:  # the sample may lack the one element that rounding moves most
        with np.errstate(all="ignore"):
            moved = sketches.block_means(item.shadow - item.values)
        excess = 16 * np.abs(moved) - bound.relative * np.abs(sketches.block_means(item.values))
        return bound._replace(floor=max(bound.floor, float(excess[np.isfinite(excess)].max(initial=0))))
    return bound


class Recorder(Observer):
    framework: Torch

    def __init__(self, framework: Torch, task: dict[str, Any], stop: Callable[[], None]) -> None:
        self._path, self._steps, self._limit, self._stop = task["recording"], task["steps"], task["limit"], stop
        self.writer = Writer(self._path)
        # Paddle can go on past a difference only where it has all of torch's values.
        self._exempt = {(file, number) for file, numbers in task["exempt"].items() for number in numbers}
        self._is_thorough = task["keep_going"] or bool(self._exempt)
        self.learner: Learner | None = None
        self.scopes: dict[str, Any] = {}
        self.stopped: tuple[Key, str] | None = None
        # The largest rounding error in a value that became a Python number without Paddle being given torch's value.
        self.leaked = 0.0
        super().__init__(framework)
        framework.catch_draws(self.draw)
        framework.catch_exits(self._note_leak)

    def learn_with(self, learner: Learner) -> None:
        self.learner, self.framework.on_write = learner, learner.note_write
        learner.attach(self.name_of)

    def enter_scope(self, scope: str) -> None:
        super().enter_scope(scope)
        self._tensor_sites: dict[Key, bool] = {}
        self._branches: dict[Key, bytearray] = defaultdict(bytearray)
        self._last_floors: dict[Key, float] = {}
        self._forward_noise = self.leaked = 0.0
        self.framework.is_shadowing = True

    def enter_worker(self, scope: str, name: str) -> None:
        super().enter_worker(scope, name)
        self.writer = Writer(f"{self._path}.{name}", is_buffered=False)

    def close_scope(self) -> None:
        """Note how often each statement with tensors ran, and which way each branch went."""
        runs = [[*site, self.counts[site]] for site, readable in self._tensor_sites.items() if readable]
        self.scopes[self.scope] = {"runs": runs}
        taken = [np.frombuffer(each, np.uint8) for each in self._branches.values()]
        self.writer.write((self.scope, "branches"), list(self._branches), taken)

    def _note_leak(self, tensor: Any) -> None:
        if self.is_in_order and (item := self.framework.snapshot(tensor)) and item.shadow is not None:
            noise = np.abs(sketches.sample(item.shadow, 256) - sketches.sample(item.values, 256))
            self.leaked = max(self.leaked, 16 * float(noise[noise < np.inf].max(initial=0)))

    def is_wanted(self, key: Key, where: Where | None = None, value: Any = None) -> bool:
        if _is_kept(key[-1]) or (where and where[:2] in self._exempt):
            return True
        if key[1] == "before step":
            return self._is_thorough or self._is_rough(value)
        # Values that Python reads decide the control flow, so they are recorded for many more occurrences.
        is_leaving = where and where[3] in (roles.LEAVING, roles.TEST) and isinstance(value, self.framework.tensor_type)
        return bool(is_leaving and value.numel() <= 16 and shadows.has_shadow(value) and _is_kept(key[-1], 16))

    @staticmethod
    def _is_rough(optimizer: Any) -> bool:
        """Whether this optimizer makes the two runs' weights drift apart faster than the shadows account for."""
        parameters = (parameter for group in optimizer.param_groups for parameter in group["params"])
        return type(optimizer).__name__ in ("LBFGS", "Muon") or any(each.element_size() < 4 for each in parameters)

    def _sample_size(self, event: Event) -> int:
        kind, occurrence, where = event.key[1], event.key[-1], event.where
        if kind == "backward" or (where and where[:2] in self._exempt):
            return _WHOLE
        if kind in ("step", "before step"):
            is_rough = tolerance.is_half(self.framework.coarsest) or self._is_rough(event.owner)
            is_due = is_rough or self._is_thorough or (occurrence and occurrence % _STEPS_BETWEEN_WEIGHTS == 0)
            return _WHOLE if kind == "step" and is_due else _SMALL_SAMPLE
        if kind not in ("value", "module", "batch"):
            return _SMALL_SAMPLE
        has_room = self.writer.size < self._limit / 2
        if where and where[3] == roles.LEAVING:
            return _LARGEST_WHOLE if has_room and occurrence < NUMBER_OCCURRENCES else _LARGE_SAMPLE
        if occurrence >= _DETAILED_OCCURRENCES:
            return _SMALL_SAMPLE
        if self._is_thorough and has_room:
            return _LARGEST_WHOLE
        return _LARGE_SAMPLE if self.writer.size < _DETAILED_BYTES else _SMALL_SAMPLE

    def _describe(self, event: Event, label: str, item: Snapshot, count: int) -> tuple[dict[str, Any], list[Array]]:
        facts: dict[str, Any] = {"dtype": item.dtype, "shape": item.values.shape, "tracked": item.requires_grad}
        tensor = event.tensors[label]
        if item.shadow is not None and event.key[1] in ("backward", "gradient", "step"):
            if self.framework.is_shadowing:
                facts["noise"] = sketches.norm(item.shadow - item.values)
            if event.key[1] != "gradient":
                shadows.forget(tensor)
        elif item.shadow is not None:
            bound = self._at_least_last_floor(_bound(item, count), (*event.key[1:-1], label), item.values.size)
            facts["bound"] = bound
            if item.values.size > count:
                count = self._count_for_drifting(item, bound, count)
            if item.values.size <= count and not (self.in_backward or self.in_grad):
                shadows.settle(tensor)
        elif type(tensor) is np.ndarray:
            facts["bound"] = Bound(tolerance.ROUNDINGS * SINGLE_EPSILON, self.leaked)
        blocks = sketches.block_means(item.values) if item.values.size > count else np.empty(0)
        return facts, [sketches.sample(item.values, count), blocks]

    def _at_least_last_floor(self, bound: Bound, site: Key, size: int) -> Bound:
        """A small tensor can equal its shadow by chance, so it keeps the tolerance that it had last time."""
        if size >= 8:
            return bound
        floor = max(bound.floor, min(self._last_floors.get(site, 0.0), 100 * bound.floor))
        self._last_floors[site] = bound.floor
        return bound._replace(floor=floor)

    def _count_for_drifting(self, item: Snapshot, bound: Bound, count: int) -> int:
        """A large tensor is kept whole once rounding has built up in it, so that the next bounds are tight again."""
        size = sketches.typical_size(item.values) or np.inf
        if bound.spread is None:
            noise, is_drifting = bound.floor / 64 / size, bound.floor > 4 * bound.relative * size
        else:
            noise = bound.spread / size
            is_drifting = noise > 1.5 * item.precision
        if item.requires_grad:
            self._forward_noise = max(self._forward_noise, noise)
        has_room = item.values.size <= _LARGEST_WHOLE and self.writer.size < self._limit / 4
        return _WHOLE if is_drifting and has_room else count

    def handle(self, event: Event) -> None:
        facts: dict[str, Any] = {}
        arrays: list[Array] = []
        count = self._sample_size(event)
        for label, item in event.items.items():
            if isinstance(item, Snapshot):
                facts[label], sketch = self._describe(event, label, item, count)
                arrays += sketch
            elif isinstance(item, complex):
                facts[label] = {"number": [item.real, item.imag], "floor": self.leaked}
            elif isinstance(item, Setting):
                facts[label] = {"setting": item.value}
            elif label in event.tensors:
                facts[label] = {"unreadable": True}
        if about := self._about(event):
            facts[ABOUT] = about
        if facts or self.is_expected(event.key):
            self.writer.write(event.key, facts, arrays)
        self._note_site(event)
        self._stop_if_done(event.key)

    def _note_site(self, event: Event) -> None:
        tensors = [label for label, tensor in event.tensors.items() if type(tensor) is not np.ndarray]
        if event.key[1] == "value" and not event.key[4] and tensors:
            site = event.key[2:5]
            self._tensor_sites[site] = self._tensor_sites.get(site, True) and all(map(event.items.get, tensors))

    def _about(self, event: Event) -> dict[str, Any]:
        """The bounds of gradients and updates follow the coarsest dtype that computed them."""
        kind, coarsest = event.key[1], self.framework.coarsest
        if kind == "backward":
            bound, self._forward_noise = tolerance.gradient_bound(coarsest, self._forward_noise), 0.0
            self.framework.coarsest = 0.0
            return {"bound": bound, "precision": coarsest}
        if kind == "step":
            return {"bound": tolerance.update_bound(tolerance.is_half(coarsest) or self._is_rough(event.owner))}
        return {"draws": self.counts["draw"]} if kind in ("value", "module") and event.tensors else {}

    def backward(self, loss: Any, call: Callable[[], Any]) -> Any:
        """The backward pass has shadows only in half precision, where torch can lose a fifth of a sum.

        They double its time.
        """
        framework = self.framework
        if self.in_backward or tolerance.is_half(framework.coarsest):
            return super().backward(loss, call)

        def without_shadows() -> Any:
            framework.is_shadowing = False
            return call()

        try:
            return super().backward(loss, without_shadows)
        finally:
            framework.is_shadowing = True

    def step(self, optimizer: Any, moment: str) -> None:
        if moment == "before step" and not self.counts["open steps"]:
            # LBFGS runs the model within its step.
            self.framework.is_shadowing, self.framework.coarsest = type(optimizer).__name__ == "LBFGS", 0.0
        super().step(optimizer, moment)
        self.framework.is_shadowing = self.framework.is_shadowing or not self.counts["open steps"]

    def _stop_if_done(self, key: Key) -> None:
        if self.in_worker:
            return
        # With no optimizer, a step has ended once the next loss is computed.
        done = key[2] + 1 if key[1] == "step" else key[2] if key[1] == "loss" and not self.counts["step"] else 0
        if self._steps and done >= self._steps and not self.scope:
            self.stopped = key, f"after {self._steps} step{'s' * (self._steps > 1)}"
        elif self.writer.size > self._limit and key[1] not in ("gradient", "before step"):
            self.stopped = key, f"when the recording reached {self._limit // 2**20} MiB"
        if self.stopped:
            self._stop()

    def on_branch(self, site: Key, where: Where, truth: bool) -> bool:
        self._branches[site].append(truth)
        return truth

    def on_reading(self, key: Key, value: Any) -> Any:
        if (stored := surroundings.storable(value)) is not None:
            self.writer.write(key, stored)
        return value

    def on_choice(self, key: Key, where: Where, value: Any) -> Any:
        name = str(where[2]).partition(" ")[0]
        if self.is_recomputing or (name not in factors.LAYOUTS and not self.framework.last_choice):
            return value
        with self.reading_values(), np.errstate(all="ignore"):
            record = self._factors(name, value) if name in factors.LAYOUTS else self._close_calls(value)
            if record:
                self.writer.write(key, *record)
        return value

    def _close_calls(self, value: Any) -> choices.Record | None:
        result = value[-1] if isinstance(value, tuple) else value
        if not (choice := self.framework.choice_behind(result)) or not (item := self.framework.snapshot(result)):
            return None
        record = (choices.near_ties if choice.is_ordering else choices.beside_threshold)(choice, item.values)
        return record and (record[0] | {"shape": item.values.shape}, record[1])

    def _factors(self, name: str, value: Any) -> choices.Record | None:
        layout = factors.ROWS_LAST if hasattr(value, "Vh") else factors.LAYOUTS[name]
        items = [item for each in value if (item := self.framework.snapshot(each))] if isinstance(value, tuple) else []
        if len(items) != len(layout) or not all(0 < item.values.size <= _LARGEST_WHOLE for item in items):
            return None
        dtype, precision = items[0].dtype, max(item.precision for item in items)
        arrays, moved = ([item.values for item in items], [i.values if i.shadow is None else i.shadow for i in items])
        expected, shadow = (factors.invariants(name, layout, each) for each in (arrays, moved))
        bounds = {
            what: tolerance.measured_bound(dtype, values.reshape(-1), shadow[what].reshape(-1), precision)
            for what, values in expected.items()
        }
        for tensor in value:
            shadows.settle(tensor)
        return {"kind": name, "layout": layout, "shapes": [each.shape for each in arrays], "bounds": bounds}, arrays

    def draw(self, distribution: str, parameters: dict[str, float], drawn: Snapshot, weights: Any) -> None:
        if self.active and not self.is_recomputing:
            kind = "seed" if is_seed(distribution, drawn.values.shape) else "draw"
            facts = {
                "distribution": distribution,
                "parameters": parameters,
                "shape": drawn.values.shape,
                "dtype": drawn.dtype,
            }
            values = np.packbits(drawn.values != 0) if distribution == "bernoulli" else drawn.values
            self.writer.write(key := (self.scope, kind, self.count(kind)), facts, [values])
            if weights is not None and not self._in_mapped_call and _is_kept(self.count("weights")):
                self.emit((self.scope, "weights", key[2]), iter([(f"what {distribution} draws from", weights)]))

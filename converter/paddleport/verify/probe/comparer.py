"""Follows the recording as the conversion's events happen, and says where the first divergence began."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from . import differences, sketches
from .differences import Facts, Recorded
from .frameworks import Framework
from .observer import FREED, Event, Observer, Where
from .recorder import is_seed
from .recording import END, Array, Key, Reader
from .sketches import Error, Snapshot
from .tolerance import Tolerance

_PLOTTED_STEPS, _PLOTTED_LOSSES = 200, 10_000
_ISOLATED_GRADIENT_ERROR = 0.3


def _measures(item: Snapshot, found: Error) -> Facts:
    return {"dtype": item.dtype, "shape": item.values.shape, "absolute": found.absolute, "relative": found.relative}


class Comparer(Observer):
    def __init__(
        self,
        framework: Framework,
        reader: Reader,
        plan: Facts,
        diverge: Callable[[Facts], None],
        stop: Callable[[], None],
    ) -> None:
        """`plan` has for each statement: the original's number, whether their parts pair up, and if it is edited."""
        self._reader, self._plan, self._diverge, self._stop = reader, plan, diverge, stop
        self._summary = reader.read(END)[0]
        self._last_key = tuple(self._summary["stopped"][0]) if self._summary["stopped"] else None
        self.ran: set[tuple[str, int]] = set()
        self.compared: Counter[str] = Counter()
        self.losses: list[list[float]] = []
        self.layer_errors: dict[str, dict[int, float]] = {}
        self.largest_error = 0.0
        super().__init__(framework)

    def enter_scope(self, scope: str) -> None:
        super().enter_scope(scope)
        self._tolerance = Tolerance()
        self._before_step: dict[str, tuple[Array, Array]] = {}
        self._freed: set[str] = set()
        self._gradients_differed = True  # so that the first pass gets no benefit of the doubt
        # What does not count as a divergence by itself, but says where a later one began.
        self._lost_gradient: Where | None = None
        self._first_bad_gradient: Where | None = None
        self._differed_in_backward: Where | None = None
        self._edit_since_agreement: Where | None = None
        self._edits_run: dict[tuple[str, int], None] = {}

    def site(self, where: Where) -> Key | None:
        file, number, part, _ = where
        self.ran.add(where[:2])
        original, parts_pair_up, edited = self._plan[file][number] if file in self._plan else (None, False, False)
        if edited:
            self._edit_since_agreement = self._edit_since_agreement or where
            self._edits_run[file, number] = None
        return (file, original, part) if original is not None and (parts_pair_up or not part) else None

    def is_wanted(self, key: Key) -> bool:
        return key in self._reader

    def is_expected(self, key: Key) -> bool:
        return key in self._reader or super().is_expected(key)

    def is_traced(self, key: Key) -> bool:
        return key in self._reader

    def _fail(self, kind: str, text: str, where: Where | None = None, **facts: Any) -> None:
        where = where or self._edit_since_agreement
        if kind in ("value", "form") and (self.in_backward or self.in_grad):
            # The two sides may take independent branches in another order. The gradients will tell.
            self._differed_in_backward = self._differed_in_backward or where
            return
        module = self.module_path[-1] if self.module_path else None
        place = {"statement": where and where[:2], "module": module, "step": self.step_number}
        self._diverge({"kind": kind, "text": text, **place, **facts})

    @property
    def step_number(self) -> int:
        return self.counts["step"] or self.counts["backward"]

    def _read(self, key: Key) -> Iterator[tuple[str, Recorded]]:
        facts, arrays = self._reader.read(key)
        remaining, nothing = iter(arrays), np.empty(0)
        for label, each in facts.items():
            yield (
                label,
                Recorded(each, *((next(remaining), next(remaining)) if "dtype" in each else (nothing, nothing))),
            )

    def handle(self, event: Event) -> None:
        kind = event.key[1]
        if event.key not in self._reader:
            if kind in ("backward", "step"):
                self._fail("control flow", f"Paddle makes a {kind} that torch does not")
            return
        recorded = dict(self._read(event.key))
        if kind == "backward":
            self._compare_gradients(event, recorded)
        elif kind == "gradient":
            self._note_inner_gradient(event, recorded)
        else:
            for label, expected in recorded.items():
                if self.active:
                    self._compare_item(event, label, expected)
        if event.key == self._last_key:
            self._stop()

    def _compare_item(self, event: Event, label: str, expected: Recorded) -> None:
        kind, item, facts = event.key[1], event.items.get(label), expected.facts
        edited = bool(event.where and self._plan[event.where[0]][event.where[1]][2])
        where = event.where if edited or not self._edit_since_agreement else None
        name = f"value{label}" if kind == "value" else label
        is_step = kind in ("before step", "step")
        # What a statement lacks is a difference. A tensor that is there and cannot be read is not.
        is_comparable = item is not None or (kind == "value" and label not in event.items)
        if "setting" in facts:
            if isinstance(item, list) and (problem := differences.in_setting(facts["setting"], item[0])):
                self._fail("setting", f"{name} {problem}", where, step=event.key[2] if is_step else self.step_number)
        elif "unreadable" in facts or not is_comparable:
            pass
        elif problem := differences.in_form(facts, item):
            self._fail("form", f"{name} {problem}", where, dtype=facts.get("dtype"), shape=facts.get("shape"))
        elif "number" in facts:
            # Other numbers may be times or addresses.
            if isinstance(item, complex) and event.where and (edited or event.where[3]):
                if problem := differences.in_number(complex(*facts["number"]), item, self._tolerance, edited):
                    self._fail("value", f"{name} {problem}", where)
                self.compared["numbers"] += 1
        elif is_step:
            self._compare_update(event, label, expected)
        else:
            self._compare_tensor(event, label, expected, name, where, edited)

    def _compare_tensor(
        self, event: Event, label: str, expected: Recorded, name: str, where: Where | None, edited: bool
    ) -> None:
        item, tensor, tolerance = event.items[label], event.tensors[label], self._tolerance
        self._plot(event.key, label, expected, item)
        if is_float := item.values.dtype.kind in "fc":
            eps = event.eps if label == "output" else None
            found, problem = differences.in_floats(expected, item, tolerance, edited, eps)
        else:
            found, problem = differences.in_integers(expected, item, tolerance, edited)
        if problem:
            self._fail("value", f"{name} {problem}", where, **_measures(item, found))
            return
        is_drifting = found.unequal and tolerance.needs_reset(item.dtype, found.relative)
        if is_drifting and not expected.blocks.size and not self.framework.requires_grad(tensor):
            self.framework.overwrite(tensor, expected.sample)
        if is_float:
            self.largest_error = max(self.largest_error, found.relative)
            if {item.requires_grad, expected.facts["tracked"]} == {True, False}:
                self._lost_gradient = self._lost_gradient or where or self._edit_since_agreement
        if event.key[1] == "value":
            self._edit_since_agreement = None
        self.compared["module outputs" if event.key[1] == "module" else "tensors"] += 1

    def _plot(self, key: Key, label: str, expected: Recorded, item: Snapshot) -> None:
        """Keep what the report draws."""
        if key[1] == "loss" and item.values.size == 1 and len(self.losses) < _PLOTTED_LOSSES:
            self.losses.append([float(expected.sample[0].real), float(item.values.item().real)])
        elif key[1] == "module" and label.startswith("output") and self.step_number < _PLOTTED_STEPS:
            actual = sketches.sample(item.values, expected.sample.size)
            error = sketches.error(expected.sample, actual, sketches.typical_size(expected.sample)).relative
            steps = self.layer_errors.setdefault(key[2], {})
            steps[self.step_number] = max(steps.get(self.step_number, 0), min(error, 1e9))

    def _compare_update(self, event: Event, label: str, expected: Recorded) -> None:
        item = event.items[label]
        samples = expected.sample, sketches.sample(item.values, expected.sample.size).copy()
        if event.key[1] == "before step":
            self._before_step[label] = samples
        elif label in self._before_step:
            allowed = self._tolerance.allowed_in_updates(optimizer=next(iter(event.items)).partition(".")[0])
            found, problem = differences.in_update(self._before_step[label], samples, item.dtype, allowed)
            if problem:
                self._fail(
                    "parameter", f"the step moves {label} by {problem}", step=event.key[2], **_measures(item, found)
                )
            self.compared["parameter updates"] += 1

    def _note_inner_gradient(self, event: Event, recorded: dict[str, Recorded]) -> None:
        for label, expected in recorded.items():
            item = event.items.get(label)
            if item and not self._first_bad_gradient and not differences.in_form(expected.facts, item):
                relative, _ = differences.in_gradient(expected, item, 1e-30)
                if relative > self._tolerance.allowed_in_gradients(item.dtype):
                    self._first_bad_gradient = event.where

    def _compare_gradients(self, event: Event, recorded: dict[str, Recorded]) -> None:
        self._freed |= {name for name, each in recorded.items() if each.facts.get("setting") == FREED[0]}
        self._freed |= {name for name, item in event.items.items() if item is FREED}
        recorded = {name: each for name, each in recorded.items() if "dtype" in each.facts and name not in self._freed}
        # A gradient that is zero in theory, such as a bias's before a normalisation, is all rounding.
        floor = 1e-2 * max((sketches.norm(each.sample) for each in recorded.values()), default=0) + 1e-30
        worst: tuple[float, str, str] = (0.0, "", "")
        for name in (*recorded, *sorted(event.items.keys() - recorded.keys() - self._freed)):
            item, expected = event.items.get(name), recorded.get(name)
            relative, problem = differences.in_gradient(expected, item, floor)
            if item and expected and relative < math.inf:
                self.framework.overwrite(event.tensors[name], expected.sample)
            worst = max(worst, (relative, name, problem))
            self.compared["gradients"] += 1

        relative, name, problem = worst
        facts = recorded[name].facts if name in recorded else {}
        differs = relative > self._tolerance.allowed_in_gradients(facts.get("dtype", "float32"))
        # A value that rounding tips over a kink spoils one pass; a fault spoils the next one too.
        if differs and (self._gradients_differed or relative > _ISOLATED_GRADIENT_ERROR):
            details = {"dtype": facts.get("dtype"), "shape": facts.get("shape"), "relative": relative}
            details["step"] = self.counts["step"] or event.key[2]
            if not (where := self._lost_gradient or self._differed_in_backward):
                origin = self._first_bad_gradient and self._first_bad_gradient[:2]
                details |= {"gradient_of": origin, "edits": list(self._edits_run)}
            self._fail("gradient", f"the gradient of {name} {problem}", where, **details)
        self._gradients_differed = differs
        if not differs:
            self._lost_gradient = self._first_bad_gradient = self._differed_in_backward = None

    def draw(self, distribution: str, parameters: Facts, shape: list[int], dtype: str) -> Array | None:
        kind = "seed" if is_seed(distribution, shape) else "draw"
        if not self.active:
            return None
        key, actual = (self.scope, kind, self._next(kind)), f"{distribution} {dtype} {shape}"
        if key not in self._reader:
            if kind == "draw":
                self._fail("draw", f"Paddle draws {actual}, and torch draws nothing more")
            return None
        facts, (values,) = self._reader.read(key)
        expected = f"{facts['distribution']} {facts['dtype']} {facts['shape']}"
        for name, value in facts["parameters"].items():
            if isinstance(given := parameters.get(name), (int, float)) and not differences.same_setting(
                [value], [given]
            ):
                actual, expected = f"{actual} with {name}={given:g}", f"{expected} with {name}={value:g}"
        if actual != expected:
            self._fail("draw", f"Paddle draws {actual}, and torch {expected}", dtype=dtype, shape=shape)
            return None
        self.compared["random draws"] += 1
        return (np.unpackbits(values, count=math.prod(shape)) if distribution == "bernoulli" else values).reshape(shape)

    def close_scope(self) -> None:
        """What torch did and Paddle did not, or not as often."""
        for file, original, part, runs in self._summary["scopes"].get(self.scope, {}).get("runs", ()):
            if not self.active or part or runs == (ran := self.counts[file, original, part]):
                continue
            if numbers := [number for number, each in enumerate(self._plan.get(file, ())) if each[0] == original]:
                where = self._edit_since_agreement or (file, numbers[-1], 0, False)
                self._fail("control flow", f"a statement ran {ran} times on Paddle and {runs} on torch", where)
        for kind, noun in (("backward", "backward pass"), ("step", "optimizer step"), ("draw", "random draw")):
            if self.active and (self.scope, kind, self.counts[kind]) in self._reader:
                self._fail("control flow", f"torch makes a {noun} that Paddle does not")

"""Compares the conversion's events with the recording, as they happen."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from . import sketches
from .frameworks import Framework
from .observer import FREED, Event, Observer, Where
from .recorder import is_seed
from .recording import END, Array, Key, Reader
from .sketches import Snapshot
from .tolerance import Tolerance

Facts = dict[str, Any]
_PLOTTED_STEPS = 200
_ISOLATED_GRADIENT_ERROR = 0.3


class Recorded(NamedTuple):
    facts: Facts
    sample: Array
    blocks: Array


def _same_setting(expected: Any, actual: Any) -> bool:
    if isinstance(expected, str) or isinstance(actual, str):
        return bool(expected == actual)
    if len(expected) != len(actual):  # 3 and (3, 3) say the same
        return set(expected) == set(actual)
    return all(a == b or math.isclose(a, b, rel_tol=1e-6) for a, b in zip(expected, actual))


def _shown(setting: Any) -> str:
    return setting if isinstance(setting, str) else ", ".join(f"{number:g}" for number in setting)


def _form_difference(expected: Facts, item: Any) -> str | None:
    form = f"{expected['dtype']} {expected['shape']}"
    actual = f"{item.dtype} {list(item.values.shape)}" if isinstance(item, Snapshot) else "no tensor"
    return None if form == actual else f"is {actual} on Paddle and {form} on torch"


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
        self.lost_gradient: Where | None = None
        self._first_bad_gradient: tuple[float, Where] | None = None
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

    def is_traced(self, key: Key) -> bool:
        return key in self._reader

    def _fail(self, kind: str, text: str, where: Where | None = None, **facts: Any) -> None:
        where = where or self._edit_since_agreement
        facts |= {"kind": kind, "text": text, "statement": where and where[:2], "step": self.step_number}
        self._diverge({"module": self.module_path[-1] if self.module_path else None, **facts})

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
        if "setting" in facts:
            if isinstance(item, list) and not _same_setting(facts["setting"], item[0]):
                text = f"{name} is {_shown(item[0])} on Paddle and {_shown(facts['setting'])} on torch"
                self._fail("setting", text, where)
        elif "number" in facts:
            # Other numbers may be times or addresses.
            if isinstance(item, complex) and event.where and (edited or event.where[3]):
                self._compare_number(complex(*facts["number"]), item, name, where, edited)
        elif (
            "dtype" in facts
            and (label in event.items or kind == "value")
            and (item is not None or label not in event.items)
        ):
            details = {"dtype": facts["dtype"], "shape": facts["shape"]}
            if problem := _form_difference(facts, item):
                self._fail("form", f"{name} {problem}", where, **details)
            elif kind in ("before step", "step"):
                self._compare_update(event, label, expected)
            else:
                self._compare_tensor(event, label, expected, name, where, edited)

    def _compare_number(self, expected: complex, actual: complex, name: str, where: Where | None, edited: bool) -> None:
        exact = expected.real % 1 == 0 == actual.real % 1
        floor = 0 if edited or exact else self._tolerance.floor("float32", abs(expected))
        found = sketches.error(np.array([expected]), np.array([actual]), 0, floor)
        if found.relative > (0 if exact and abs(expected) < 2**20 else self._tolerance.allowed("float32", edited)):
            shown = [f"{number if number.imag else number.real:.8g}" for number in (actual, expected)]
            self._fail("value", f"{name} is {shown[0]} on Paddle and {shown[1]} on torch", where)
        self.compared["numbers"] += 1

    def _compare_tensor(
        self, event: Event, label: str, expected: Recorded, name: str, where: Where | None, edited: bool
    ) -> None:
        item, tolerance, kind = event.items[label], self._tolerance, event.key[1]
        actual, is_float = sketches.sample(item.values, expected.sample.size), item.values.dtype.kind in "fc"
        size = sketches.typical_size(expected.sample) if is_float else 0.0
        if is_float and event.eps and label == "output":
            tolerance.note_normalised(
                item.dtype, size, float(np.abs(actual - expected.sample).max(initial=0)), event.eps
            )
        floor = tolerance.floor(item.dtype, size, item.values.size) if is_float else 0.0
        floor *= not edited
        found = sketches.error(expected.sample, actual, size, floor)
        want, got, place = expected.sample, actual, "one element"
        if expected.blocks.size and is_float:
            blocks = sketches.block_means(item.values)
            if (in_blocks := sketches.error(expected.blocks, blocks, size, floor)).relative > found.relative:
                found, want, got, place = in_blocks, expected.blocks, blocks, "the mean of one block"
        if kind == "loss" and actual.size == 1 and len(self.losses) < 10_000:
            self.losses.append([float(expected.sample[0].real), float(actual[0].real)])
        if kind == "module" and label.startswith("output") and self.step_number < _PLOTTED_STEPS:
            steps = self.layer_errors.setdefault(event.key[2], {})
            steps[self.step_number] = max(
                steps.get(self.step_number, 0), min(sketches.error(expected.sample, actual, size).relative, 1e9)
            )

        if is_float:
            agrees = found.relative <= tolerance.allowed(item.dtype, edited)
        else:  # rounding can tip a rare comparison or argmax
            agrees = found.unequal <= (0 if edited or not tolerance.drift else actual.size // 10_000)
            agrees &= (
                bool(found.unequal)
                or not expected.blocks.size
                or np.allclose(expected.blocks, sketches.block_means(item.values), 0.01, 0.01)
            )
        if not agrees:
            text = f"{name} differs: {place} is {got[found.position]!s} on Paddle and {want[found.position]!s} on torch"
            return self._fail(
                "value",
                text,
                where,
                dtype=item.dtype,
                shape=item.values.shape,
                absolute=found.absolute,
                relative=found.relative,
            )
        if is_float:
            tolerance.accept(found.relative, size, item.values.size)
            self.largest_error = max(self.largest_error, found.relative)
        if (
            found.unequal
            and not expected.blocks.size
            and not self.framework.requires_grad(event.tensors[label])
            and tolerance.needs_reset(item.dtype, found.relative)
        ):
            self.framework.overwrite(event.tensors[label], expected.sample)
        if is_float and {item.requires_grad, expected.facts["tracked"]} == {True, False}:
            self.lost_gradient = self.lost_gradient or where or self._edit_since_agreement
        if kind == "value":
            self._edit_since_agreement = None
        self.compared["module outputs" if kind == "module" else "tensors"] += 1
        return None

    def _compare_update(self, event: Event, label: str, expected: Recorded) -> None:
        """How far a step moves a parameter shows a fault that its value would hide."""
        item = event.items[label]
        actual = sketches.sample(item.values, expected.sample.size).copy()
        if event.key[1] == "before step":
            self._before_step[label] = expected.sample, actual
        elif label in self._before_step:
            want, got = (after - before for after, before in zip((expected.sample, actual), self._before_step[label]))
            precision = sketches.EPSILON.get(item.dtype, sketches.SINGLE_EPSILON)
            floor = 4 * precision * float(np.nan_to_num(np.abs(expected.sample)).max(initial=0))
            found = sketches.error(want, got, sketches.typical_size(want), floor)
            if found.relative > self._tolerance.allowed_in_updates(next(iter(event.items)).partition(".")[0]):
                text = (
                    f"the step moves {label} by {got[found.position]!s} on Paddle and {want[found.position]!s} on torch"
                )
                facts = {"absolute": found.absolute, "relative": found.relative, "step": event.key[2]}
                self._fail("parameter", text, dtype=item.dtype, shape=item.values.shape, **facts)
            self.compared["parameter updates"] += 1

    def _note_inner_gradient(self, event: Event, recorded: dict[str, Recorded]) -> None:
        for label, expected in recorded.items():
            item = event.items.get(label)
            if event.where and "dtype" in expected.facts and not _form_difference(expected.facts, item):
                distance = sketches.norm(sketches.sample(item.values, expected.sample.size) - expected.sample)  # type: ignore[union-attr]
                relative = distance / (sketches.norm(expected.sample) + 1e-30)
                if not self._first_bad_gradient and relative > self._tolerance.allowed_in_gradients(item.dtype):  # type: ignore[union-attr]
                    self._first_bad_gradient = relative, event.where

    def _compare_gradients(self, event: Event, recorded: dict[str, Recorded]) -> None:
        self._freed |= {name for name, each in recorded.items() if each.facts.get("setting") == FREED[0]}
        self._freed |= {name for name, item in event.items.items() if item is FREED}
        recorded = {name: each for name, each in recorded.items() if "dtype" in each.facts and name not in self._freed}
        sizes = {name: sketches.norm(each.sample) for name, each in recorded.items()}
        # A gradient that is zero in theory, such as a bias's before a normalisation, is all rounding.
        floor = 1e-2 * max(sizes.values(), default=0) + 1e-30
        worst: tuple[float, str, str] = (0.0, "", "")
        for name in (*recorded, *sorted(event.items.keys() - recorded.keys() - self._freed)):
            item, expected = event.items.get(name), recorded.get(name)
            if item and expected:
                problem = _form_difference(expected.facts, item)
                actual = item.values.reshape(-1)
                if problem or (np.isfinite(actual) != np.isfinite(expected.sample)).any():
                    found = math.inf, name, problem or "has NaN or infinity in other places"
                else:
                    found = sketches.norm(actual - expected.sample) / (sizes[name] + floor), name, "differs"
                    self.framework.overwrite(event.tensors[name], expected.sample)
            elif expected:
                found = sizes[name] / (sizes[name] + floor), name, "is None on Paddle only"
            else:
                size = sketches.norm(item.values) if item else 0.0
                found = size / (size + floor), name, "is None on torch only"
            worst = max(worst, found)
            self.compared["gradients"] += 1

        relative, name, problem = worst
        facts = recorded[name].facts if name in recorded else {}
        differs = relative > self._tolerance.allowed_in_gradients(facts.get("dtype", "float32"))
        # A value that rounding tips over a kink spoils one pass; a fault spoils the next one too.
        if differs and (self._gradients_differed or relative > _ISOLATED_GRADIENT_ERROR):
            origin = self._first_bad_gradient and self._first_bad_gradient[1][:2]
            self._fail(
                "gradient",
                f"the gradient of {name} {problem}",
                self.lost_gradient,
                dtype=facts.get("dtype"),
                shape=facts.get("shape"),
                relative=relative,
                step=self.counts["step"] or event.key[2],
                **(
                    {}
                    if self.lost_gradient
                    else {"gradient_of": origin, "parameter": name, "edits": list(self._edits_run)}
                ),
            )
        self._gradients_differed = differs
        if not differs:
            self.lost_gradient = self._first_bad_gradient = None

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
            if isinstance(parameters.get(name), (int, float)) and not _same_setting([value], [parameters[name]]):
                actual, expected = f"{actual} with {name}={parameters[name]:g}", f"{expected} with {name}={value:g}"
        if actual != expected:
            self._fail("draw", f"Paddle draws {actual}, and torch {expected}", dtype=dtype, shape=shape)
            return None
        self.compared["random draws"] += 1
        return (np.unpackbits(values, count=math.prod(shape)) if distribution == "bernoulli" else values).reshape(shape)

    def close_scope(self) -> None:
        """What torch did and Paddle did not, or not as often."""
        expected = self._summary["scopes"].get(self.scope, {"runs": [], "draws": 0})
        for file, original, part, runs in expected["runs"]:
            numbers = {each[0]: number for number, each in enumerate(self._plan.get(file, ())) if each[0] == original}
            if self.active and not part and original in numbers and runs != (ran := self.counts[file, original, part]):
                where = self._edit_since_agreement or (file, numbers[original], 0, False)
                self._fail("control flow", f"a statement ran {ran} times on Paddle and {runs} on torch", where)
        for kind, noun in (("backward", "backward pass"), ("step", "optimizer step"), ("draw", "random draw")):
            if self.active and (self.scope, kind, self.counts[kind]) in self._reader:
                self._fail("control flow", f"torch makes a {noun} that Paddle does not")

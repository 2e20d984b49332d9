"""Follows the recording as the conversion's events happen, and says where each divergence began.

After each comparison Paddle goes on from torch's values wherever the recording has them all, so that neither
rounding nor a fault is carried into the next.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np

from . import differences, factors, following, sketches, surroundings, tolerance
from . import statements as roles
from .contents import FIELD, Setting
from .differences import Facts, Recorded
from .excuses import Excuses
from .findings import Findings, Verdict
from .format_1 import EstimatedBounds
from .frameworks import Framework
from .instrumenting import Where
from .loading import ProjectFiles
from .observer import Event, Observer
from .plots import Plots
from .recording import ABOUT, END, Array, Key, Reader, is_seed
from .sketches import Snapshot
from .tolerance import Bound
from .training import TrainingChecks

# The fraction of integers that may differ through rounding, where no near-ties were recorded.
_RARE = 1e-4
_COUNTED_AS = {"module": "module outputs", "batch": "tensors in batches"}


class Comparer(Observer):
    def __init__(
        self,
        framework: Framework,
        reader: Reader,
        plan: Facts,
        files: ProjectFiles,
        findings: Findings,
        stop: Callable[[], None],
    ) -> None:
        """`plan` has for each statement: the original's number, whether their parts pair up, and if it is edited."""
        self._reader, self._plan, self._files, self._findings, self._stop = reader, plan, files, findings, stop
        self._summary = reader.read(END)[0]
        self._last_key = tuple(self._summary["stopped"][0]) if self._summary["stopped"] else None
        self._sites: dict[Where, Key | None] = {}
        self.excuses, self.plots = Excuses(files), Plots()
        self.ran: set[tuple[str, int]] = set()
        self.on_first_run: Callable[[tuple[str, int]], None] = lambda statement: None
        self.compared: Counter[str] = Counter()
        self.largest_error = 0.0
        super().__init__(framework)

    def enter_scope(self, scope: str) -> None:
        super().enter_scope(scope)
        self._findings.enter_scope(scope)
        self._training = TrainingChecks(self.framework, self._findings, self.compared, self._fail)
        self._estimates = EstimatedBounds() if self._reader.format == 1 else None
        sites, taken = self._reader.read(key) if (key := (scope, "branches")) in self._reader else ([], [])
        self._branches = {tuple(site): each.tobytes() for site, each in zip(sites, taken)}
        self._lost_draws = False

    def site(self, where: Where) -> Key | None:
        if where in self._sites:
            return self._sites[where]
        file, number, part, _ = where
        if where[:2] not in self.ran:
            self.ran.add(where[:2])
            self.on_first_run(where[:2])
        original, parts_pair_up, edited = self._plan[file][number] if file in self._plan else (None, False, False)
        is_paired = original is not None and (parts_pair_up or not part or isinstance(part, str))
        site = (file, original, part) if is_paired and not self.excuses.is_in_loop_over_members(file, number) else None
        if edited:
            self._findings.edit_since_agreement = self._findings.edit_since_agreement or where
            self._findings.edits_run[file, number] = None
        else:
            self._sites[where] = site
        return site

    def is_wanted(self, key: Key, where: Where | None = None, value: Any = None) -> bool:
        if key in self._reader:
            return True
        if where and not where[2] and where[:2] in self._findings.diverged:
            self._findings.holds_wrong_value = True
        return False

    def is_expected(self, key: Key) -> bool:
        return key in self._reader or super().is_expected(key)

    def is_traced(self, key: Key) -> bool:
        return key in self._reader

    def recomputable(self, function: Callable[..., Any]) -> Callable[..., Any]:
        return super().recomputable(function) if self._summary.get("omits_reruns") else function

    @property
    def step_number(self) -> int:
        return self.counts["step"] or self.counts["backward"]

    def _facts(self, kind: str, text: str, where: Where | None) -> Facts:
        module = self.module_path[-1] if self.module_path else None
        return {
            "kind": kind,
            "text": text,
            "statement": where and where[:2],
            "module": module,
            "is_in_layer": bool(module) and not where,
            "step": self.step_number,
        }

    def _fail(
        self,
        kind: str,
        text: str,
        where: Where | None = None,
        is_replaced: bool = False,
        cause: Verdict | None = None,
        **facts: Any,
    ) -> Verdict | None:
        findings = self._findings
        where, findings.edit_since_agreement = where or findings.edit_since_agreement, None
        if kind in ("value", "form") and (self.in_backward or self.in_grad):
            # The two sides may take independent branches in another order. The gradients will tell.
            findings.wrong_gradient_at = findings.wrong_gradient_at or where
            return None
        return findings.add(self._facts(kind, text, where) | facts, is_replaced, cause)

    def _is_edited(self, where: Where | None) -> bool:
        return bool(where and self._plan[where[0]][where[1]][2])

    def _suspect(self, where: Where | None) -> Where | None:
        """The place to blame, or None if a statement that was edited by hand has run since the last agreement."""
        return where if not self._findings.edit_since_agreement or self._is_edited(where) else None

    def _read(self, event: Event) -> tuple[dict[str, Recorded], Facts]:
        facts, arrays = self._reader.read(event.key)
        remaining, nothing, about = iter(arrays), np.empty(0), facts.pop(ABOUT, {})
        recorded = {
            label: Recorded(each, *((next(remaining), next(remaining)) if "dtype" in each else (nothing, nothing)))
            for label, each in facts.items()
        }
        return recorded, self._estimates.about(event.key[1], type(event.owner).__name__) if self._estimates else about

    def handle(self, event: Event) -> Facts:
        kind, substitutes, findings = event.key[1], {}, self._findings
        if event.key not in self._reader:
            if kind in ("backward", "step") and not self.in_worker:
                self._fail("control flow", f"Paddle makes a {kind} that torch does not")
            return {}
        recorded, about = self._read(event)
        if kind == "backward":
            self._training.compare_gradients(event, recorded, about, self.counts["step"] or event.key[2])
        elif kind == "gradient":
            self._training.note_inner_gradient(event, recorded)
        else:
            for label, expected in recorded.items():
                if self.active and (number := self._compare_item(event, label, expected, about)) is not None:
                    substitutes[label] = number
        if kind == "module" and id(event.owner) in findings.other_settings and event.owner.training:
            findings.other_gradients = findings.other_gradients or findings.other_settings[id(event.owner)]
        if "draws" in about and not self.in_backward and (self._lost_draws or findings.is_exempt()):
            self.counts["draw"], self._lost_draws = about["draws"], False
        if kind == "step" or (kind == "loss" and event.key[2] and not self.counts["step"]):
            findings.holds_wrong_value = False
        if event.key == self._last_key:
            self._stop()
        return substitutes

    def _compare_item(self, event: Event, label: str, expected: Recorded, about: Facts) -> float | None:
        """Compare one item. Returns torch's number if the Paddle run should continue with it."""
        kind, item, facts = event.key[1], event.items.get(label), expected.facts
        where, name = self._suspect(event.where), (f"value{label}" if kind == "value" else label).replace(FIELD, ".")
        # A missing value is a difference. A tensor that exists but cannot be read is not.
        is_sure = kind == "batch" or (kind == "value" and isinstance(event.key[4], int))
        is_lacking = is_sure and label not in event.tensors and (FIELD not in label or label in event.items)
        if "setting" in facts:
            self._compare_setting(event, name, facts["setting"], item, where)
        elif "unreadable" in facts or (item is None and not is_lacking):
            pass
        elif problem := differences.in_form(facts, item):
            self._fail("form", f"{name} {problem}", where, dtype=facts.get("dtype"), shape=facts.get("shape"))
        elif "number" in facts:
            return self._compare_number(event, name, facts, item, where)
        elif kind in ("before step", "step"):
            self._training.compare_update(event, label, expected, about)
        else:
            self._compare_tensor(event, label, expected, name, where)
        return None

    def _compare_setting(self, event: Event, name: str, expected: Any, item: Any, where: Where | None) -> None:
        if isinstance(item, Setting) and (problem := differences.in_setting(expected, item.value)):
            step = event.key[2] if event.key[1] in ("before step", "step") else self.step_number
            known = self._findings.other_settings
            verdict = self._fail("setting", f"{name} {problem}", where, True, known.get(item.owner), step=step)
            known[item.owner] = verdict or Verdict.DIVERGES

    def _compare_number(self, event: Event, name: str, facts: Facts, item: Any, where: Where | None) -> float | None:
        is_read, expected = bool(event.where and event.where[3] == roles.READ), complex(*facts["number"])
        # Format 1 holds clock readings, and what was computed from them.
        if not isinstance(item, complex) or (self._estimates and not is_read and not self._is_edited(event.where)):
            return None
        self.compared["numbers"] += 1
        single = tolerance.exact_bound("float32")
        bound = self._estimates.for_number() if self._estimates else single._replace(floor=facts["floor"])
        if not (problem := differences.in_number(expected, item, bound)):
            return None
        text, pair = f"{name} {problem}", (expected, item)
        if event.where and not is_read and self.excuses.cover(event.where, pair):
            self._findings.excuse(self._facts("value", text, event.where), Verdict.OF_THE_MACHINE)
            return None
        verdict = self._fail("value", text, where, True, self.excuses.verdicts.get(pair))
        if verdict and not all(number in (0, 1) for number in pair):
            self.excuses.verdicts[pair] = verdict
        return expected.real if verdict and not expected.imag else None

    def _bound(self, event: Event, label: str, expected: Recorded, item: Snapshot) -> Bound:
        if self._estimates:
            eps = vars(event.owner).get("eps") if event.owner is not None and label == "output" else None
            actual = sketches.sample(item.values, expected.sample.size)
            eps = eps if isinstance(eps, float) else None
            return self._estimates.for_tensor(item.dtype, expected.sample, actual, item.values.size, eps)
        return Bound(*expected.facts["bound"]) if "bound" in expected.facts else tolerance.exact_bound(item.dtype)

    def _compare_tensor(self, event: Event, label: str, expected: Recorded, name: str, where: Where | None) -> None:
        item, tensor, findings = event.items[label], event.tensors[label], self._findings
        self.plots.add(event.key, label, self.step_number, expected.sample, item.values)
        if is_float := item.values.dtype.kind in "fc":
            bound = self._bound(event, label, expected, item)
            found, problem = differences.in_floats(expected, item.values, bound)
        else:
            is_blind = self._estimates or any(expected.facts.get("bound", ())[1:2])
            found, problem = differences.in_integers(expected, item.values, _RARE if is_blind else 0.0)
        if problem:
            cause, measures = findings.other_settings.get(id(event.owner)), differences.measures(item, found)
            if verdict := self._fail("value", f"{name} {problem}", where, expected.is_whole, cause, **measures):
                self._continue_with(expected, tensor, expected.sample)
                if item.requires_grad and not tensor.is_leaf:
                    findings.other_gradients = findings.other_gradients or verdict
            return
        if found.absolute and expected.is_whole and type(tensor) is not np.ndarray:
            mended = differences.without_rounding(expected.sample, item.values, bound) if is_float else expected.sample
            self._continue_with(expected, tensor, mended)
        if is_float:
            self.largest_error = max(self.largest_error, found.relative)
            if {item.requires_grad, expected.facts["tracked"]} == {True, False}:
                findings.wrong_gradient_at = findings.wrong_gradient_at or where or findings.edit_since_agreement
        if event.key[1] == "value" and not event.key[4]:
            findings.edit_since_agreement = None
        self.compared["arrays" if type(tensor) is np.ndarray else _COUNTED_AS.get(event.key[1], "tensors")] += 1

    def _continue_with(self, expected: Recorded, tensor: Any, values: Array) -> None:
        if expected.is_whole and type(tensor) is not np.ndarray:
            self.framework.overwrite(tensor, values)
        elif expected.is_whole and tensor.flags.writeable:
            tensor[...] = values.reshape(tensor.shape)

    def _other_branch(self, text: str, where: Where, **facts: Any) -> Verdict | None:
        if not self._findings.is_exempt(facts.get("line")) and self.excuses.cover(where):
            return self._findings.excuse(self._facts("control flow", text, where) | facts, Verdict.OF_THE_MACHINE)
        verdict = self._fail("control flow", text, self._suspect(where), where[2] not in roles.ENTRIES, **facts)
        if verdict is not Verdict.DIVERGES:
            self.excuses.pass_on(where)
        return verdict

    def on_branch(self, site: Key, where: Where, truth: bool) -> bool:
        taken, occurrence = self._branches.get(site, b""), self.count(site)
        if self._estimates or (occurrence < len(taken) and taken[occurrence] == truth):
            return truth
        if where[2] in roles.ENTRIES:
            self._other_branch("Paddle enters this branch, and torch does not", where)
        elif occurrence < len(taken):
            verdict = self._other_branch(f"the condition is {differences.sides(truth, not truth)}", where)
            return truth != (verdict is Verdict.DIVERGES)
        return truth

    def on_reading(self, key: Key, value: Any) -> Any:
        is_replayed = key in self._reader and surroundings.storable(value) is not None
        return surroundings.restored(self._reader.read(key)[0], value) if is_replayed else value

    def on_choice(self, key: Key, where: Where, value: Any) -> Any:
        if key not in self._reader:
            return value
        with self.reading_values(), np.errstate(all="ignore"):
            facts, arrays = self._reader.read(key)
            if facts["kind"] not in factors.LAYOUTS:
                following.follow_close_calls(self.framework, facts, arrays, value)
                return value
            value, problem = following.follow_factors(self.framework, facts, arrays, value)
            self.compared["decompositions"] += 1
            if problem:
                self._fail("value", problem, self._suspect(where), is_replaced=True)
        return value

    def draw(self, distribution: str, parameters: Facts, shape: list[int], dtype: str) -> Array | None:
        kind = "seed" if is_seed(distribution, shape) else "draw"
        if not self.active:
            return None
        key, actual = (self.scope, kind, self.count(kind)), f"{distribution} {dtype} {shape}"
        if key not in self._reader:
            if kind == "draw" and not self.in_worker:  # a worker may get further ahead than torch's did
                self._other_draw(f"Paddle draws {actual}, and torch draws nothing more", False)
            return None
        facts, (values,) = self._reader.read(key)
        expected = f"{facts['distribution']} {facts['dtype']} {facts['shape']}"
        if distribution in ("bernoulli", "random"):  # whole numbers are the same in any dtype
            actual = f"{distribution} {facts['dtype']} {shape}"
        is_usable = actual == expected
        for name, value in facts["parameters"].items():
            given = parameters.get(name)
            if isinstance(given, (int, float)) and not differences.same_setting([value], [given]):
                actual, expected = f"{actual} with {name}={given:g}", f"{expected} with {name}={value:g}"
        if actual != expected:
            self._other_draw(f"Paddle draws {actual}, and torch {expected}", is_usable, dtype=dtype, shape=shape)
        if not is_usable:
            return None
        weights = next((each for each in parameters.values() if isinstance(each, self.framework.tensor_type)), None)
        if weights is not None and (weights_key := (self.scope, "weights", key[2])) in self._reader:
            self.emit(weights_key, iter([(f"what {distribution} draws from", weights)]))
        self.compared["random draws"] += 1
        return (np.unpackbits(values, count=math.prod(shape)) if distribution == "bernoulli" else values).reshape(shape)

    def _other_draw(self, text: str, is_usable: bool, **facts: Any) -> None:
        self._lost_draws = self._lost_draws or not is_usable
        cause = self._findings.other_settings.get(self.running_module)
        self._fail("draw", text, None, True, cause, **facts)

    def _statement_for(self, file: str, original: int, part: int | str) -> tuple[Where, Facts] | None:
        """The converted statement, with its line, now that it is not running."""
        numbers = [number for number, each in enumerate(self._plan.get(file, ())) if each[0] == original]
        if not numbers or not self.active or (file, numbers[-1]) in self.excuses.statements:
            return None
        if self.excuses.is_in_loop_over_members(file, numbers[-1]):
            return None
        line = file, self._files.statements(file)[numbers[-1]].node.lineno
        return (file, numbers[-1], part, roles.ORDINARY), {"line": line}

    def close_scope(self) -> None:
        """What torch did and Paddle did not, or not as often."""
        for (file, original, part), taken in self._branches.items():
            is_skipped = part in roles.ENTRIES and self.counts[file, original, part] < len(taken)
            if is_skipped and (found := self._statement_for(file, original, part)):
                self._other_branch("torch enters this branch, and Paddle does not", found[0], **found[1])
        for file, original, part, runs in self._summary["scopes"].get(self.scope, {}).get("runs", ()):
            ran = self.counts[file, original, part]
            if not part and runs != ran and (found := self._statement_for(file, original, part)):
                text = f"a statement ran {ran} times on Paddle and {runs} on torch"
                self._fail("control flow", text, self._suspect(found[0]), **found[1])
        for kind, noun in (("backward", "backward pass"), ("step", "optimizer step"), ("draw", "random draw")):
            if self.active and (self.scope, kind, self.counts[kind]) in self._reader:
                self._fail("control flow", f"torch makes a {noun} that Paddle does not")

"""Comparing gradients and the moves of optimizers."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

from . import differences, sketches
from .differences import Facts, Recorded
from .findings import Findings, Verdict
from .frameworks import Framework
from .instrumenting import Where
from .observer import FREED, Event
from .recording import Array

_ISOLATED_ERROR = 0.3


class _Gradient(NamedTuple):
    differs: bool = False
    relative: float = 0.0
    name: str = ""
    problem: str = ""
    is_replaced: bool = True


class TrainingChecks:
    def __init__(
        self, framework: Framework, findings: Findings, compared: Counter[str], fail: Callable[..., Verdict | None]
    ) -> None:
        self._framework, self._findings, self._compared, self._fail = framework, findings, compared, fail
        self._before_step: dict[str, tuple[Array, Array]] = {}
        self._freed: set[str] = set()
        self._differed = True  # so that the first pass gets no benefit of the doubt
        self._inner_errors: list[tuple[float, Where | None]] = []
        self._missing_gradient: Verdict | None = None

    def note_inner_gradient(self, event: Event, recorded: dict[str, Recorded]) -> None:
        for label, expected in recorded.items():
            if (item := event.items.get(label)) and not differences.in_form(expected.facts, item):
                self._inner_errors.append((differences.in_gradient(expected, item, 1e-30)[0], event.where))

    def _gradients(self, event: Event, recorded: dict[str, Recorded], about: Facts) -> Iterator[_Gradient]:
        self._freed |= {name for name, each in recorded.items() if each.facts.get("setting") == FREED.value}
        self._freed |= {name for name, item in event.items.items() if item is FREED}
        recorded = {name: each for name, each in recorded.items() if "dtype" in each.facts and name not in self._freed}
        # A gradient that is zero in theory, such as that of a bias before a normalisation, consists only of rounding
        # error.
        largest = max((sketches.norm(each.sample) for each in recorded.values()), default=0)
        floor = largest / 100 + 1e-30
        for name in (*recorded, *sorted(event.items.keys() - recorded.keys() - self._freed)):
            item, expected = event.items.get(name), recorded.get(name)
            relative, problem = differences.in_gradient(expected, item, floor)
            noise = expected.facts.get("noise", 0) / (sketches.norm(expected.sample) + floor) if expected else 0
            differs, is_replaced = relative > max(about["bound"], 4 * noise), False
            if item and expected and not differences.in_form(expected.facts, item):
                if not differs and relative > max(5e-4, 1.5 * noise) and "precision" in about:
                    factor = differences.gradient_factor(expected.sample, item.values, about["precision"], largest / 10)
                    differs, problem = bool(factor), factor or problem
                self._framework.overwrite(event.tensors[name], expected.sample)
                is_replaced = True
            self._compared["gradients"] += 1
            yield _Gradient(differs, relative, name, problem, is_replaced or not differs)

    def compare_gradients(self, event: Event, recorded: dict[str, Recorded], about: Facts, step: int) -> None:
        gradients, findings = list(self._gradients(event, recorded, about)), self._findings
        worst, self._missing_gradient = max(gradients, default=_Gradient()), None
        # A value that rounding moves across a kink affects one backward pass. A real fault affects the next one too.
        if worst.differs and (self._differed or worst.relative > _ISOLATED_ERROR):
            facts = recorded[worst.name].facts if worst.name in recorded else {}
            details = {"dtype": facts.get("dtype"), "shape": facts.get("shape"), "relative": worst.relative}
            if not (where := findings.wrong_gradient_at):
                least = min(about["bound"], worst.relative / 2)
                origin = next((at for error, at in self._inner_errors if error > least), None)
                details |= {"gradient_of": origin and origin[:2], "edits": list(findings.edits_run)}
            text = f"the gradient of {worst.name} {worst.problem}"
            verdict = self._fail("gradient", text, where, True, findings.other_gradients, step=step, **details)
            self._missing_gradient = None if all(each.is_replaced for each in gradients) else verdict
        self._differed = worst.differs
        if not worst.differs:
            findings.wrong_gradient_at, self._inner_errors = None, []

    def compare_update(self, event: Event, label: str, expected: Recorded, about: Facts) -> None:
        item = event.items[label]
        if event.key[1] == "before step":
            self._before_step[label] = expected.sample, sketches.sample(item.values, expected.sample.size).copy()
        elif before := self._before_step.get(label):
            after = sketches.sample(expected.sample, before[0].size), sketches.sample(item.values, before[0].size)
            found, problem = differences.in_update(before, after, item.dtype, about["bound"])
            if problem:
                cause = self._findings.other_settings.get(id(event.owner), self._missing_gradient)
                text, measures = f"the step moves {label} by {problem}", differences.measures(item, found)
                verdict = self._fail("parameter", text, None, expected.is_whole, cause, step=event.key[2], **measures)
                self._findings.other_settings[id(event.owner)] = verdict or Verdict.DIVERGES
            if expected.is_whole:
                self._framework.overwrite(event.tensors[label], expected.sample)
            self._compared["parameter updates"] += 1

"""A step length that meets the strong Wolfe conditions (Nocedal and Wright, algorithms 3.5 and 3.6)."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import NamedTuple

from .._core.dtypes import Tensor

_DECREASE, _CURVATURE, _NARROWEST = 1e-4, 0.9, 1e-9


class Trial(NamedTuple):
    length: float
    loss: float
    slope: float
    gradient: Tensor


def _cubic_minimum(a: Trial, b: Trial, lowest: float, highest: float) -> float:
    """Where the cubic through two trials is least, within bounds."""
    a, b = (a, b) if a.length <= b.length else (b, a)
    try:
        bend = a.slope + b.slope - 3 * (a.loss - b.loss) / (a.length - b.length)
        root = math.sqrt(bend * bend - a.slope * b.slope)
        best = b.length - (b.length - a.length) * (b.slope + root - bend) / (b.slope - a.slope + 2 * root)
    except (ValueError, ZeroDivisionError):
        best = math.nan
    return (lowest + highest) / 2 if math.isnan(best) else min(max(best, lowest), highest)


def strong_wolfe(evaluate: Callable[[float], Trial], start: Trial, length: float, reach: float, budget: int) -> Trial:
    """`reach` is how far a step of length one moves any parameter; `budget` bounds the trials after the first."""

    def overshoots(trial: Trial) -> bool:
        return trial.loss > start.loss + _DECREASE * trial.length * start.slope

    def is_flat(trial: Trial) -> bool:
        return abs(trial.slope) <= -_CURVATURE * start.slope

    # Lengthen the step until a minimum lies between the last two trials.
    previous, trial, used = start, evaluate(length), 0
    while used < budget and not (overshoots(trial) or (used > 1 and trial.loss >= previous.loss)):
        if is_flat(trial):
            return trial
        if trial.slope >= 0:
            break
        bounds = trial.length + 0.01 * (trial.length - previous.length), trial.length * 10
        previous, trial, used = trial, evaluate(_cubic_minimum(previous, trial, *bounds)), used + 1
    previous = start if used >= budget else previous

    # Narrow that interval, keeping off its ends once progress stalls.
    best, other = (previous, trial) if previous.loss <= trial.loss else (trial, previous)
    stalled = False
    for _ in range(used, budget):
        near, far = sorted((best.length, other.length))
        if (far - near) * reach < _NARROWEST:
            break
        length, margin = _cubic_minimum(best, other, near, far), 0.1 * (far - near)
        at_an_end = min(far - length, length - near) < margin
        if at_an_end and (stalled or not near < length < far):
            length, at_an_end = far - margin if far - length < length - near else near + margin, False
        stalled, trial = at_an_end, evaluate(length)
        if overshoots(trial) or trial.loss >= best.loss:
            best, other = (best, trial) if best.loss <= trial.loss else (trial, best)
        elif is_flat(trial):
            return trial
        else:
            best, other = trial, best if trial.slope * (other.length - best.length) >= 0 else other
    return best

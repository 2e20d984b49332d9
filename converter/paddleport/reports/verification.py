"""The report of a verification."""

from __future__ import annotations

import dataclasses
import json
import math
from pathlib import Path
from typing import Any

from ..verify.describing import details, headline, remarks
from ..verify.outcome import Verification
from .writing import write_facts

_WIDTH, _HEIGHT = 800, 180


def _loss_plot(losses: list[list[float]]) -> dict[str, Any] | None:
    finite = [loss for pair in losses for loss in pair if math.isfinite(loss)]
    if not finite:
        return None
    low, high = min(finite), max(finite)
    curves = [
        " ".join(
            f"{n * _WIDTH / max(len(losses) - 1, 1):.1f},{(high - loss) * _HEIGHT / (high - low or 1):.1f}"
            for n, loss in enumerate(side)
            if math.isfinite(loss)
        )
        for side in zip(*losses)
    ]
    return {"curves": curves, "low": low, "high": high, "width": _WIDTH, "height": _HEIGHT}


def _shade(error: float) -> str:
    """Green at 1e-8 and below, through yellow, to red at 1e-2 and above."""
    return f"hsl({140 * min(max((-2 - math.log10(error + 1e-30)) / 6, 0), 1):.0f} 65% 50%)"


def write_report(verification: Verification, file: Path) -> None:
    # JSON has no NaN or infinity, so they become text.
    facts = json.loads(json.dumps(dataclasses.asdict(verification)), parse_constant=str)
    write_facts(
        {"format": 1, "ok": verification.ok, **facts},
        "verification.html",
        file,
        headline=headline(verification),
        remarks=list(remarks(verification)),
        details=list(map(details, verification.divergences)),
        loss_plot=_loss_plot(verification.losses),
        columns=1 + max((int(step) for errors in verification.layer_errors.values() for step in errors), default=0),
        shade=_shade,
    )

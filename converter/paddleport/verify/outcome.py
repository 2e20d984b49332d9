"""What verifying found."""

from __future__ import annotations

from dataclasses import dataclass, field


@dataclass
class Place:
    path: str
    line: int
    text: str
    # The lines around it, by number.
    context: dict[int, str] = field(default_factory=dict, repr=False)


@dataclass
class Divergence:
    # value, form, setting, gradient, parameter, draw, control flow, crash, timeout or test
    kind: str
    text: str
    original: Place | None = None
    converted: Place | None = None
    test: str | None = None
    module: str | None = None
    # Steps completed before it.
    step: int | None = None
    dtype: str | None = None
    shape: list[int] | None = None
    absolute: float | None = None
    relative: float | None = None


@dataclass
class Verification:
    reference: str
    engine: str
    # The first one; for a test suite, the first of each test.
    divergences: list[Divergence] = field(default_factory=list)
    compared: dict[str, int] = field(default_factory=dict)
    steps: int = 0
    largest_error: float = 0.0
    # Why the runs were ended before the program's own end.
    stopped: str | None = None
    # Converted lines that never ran, by file; None for a file that was never imported.
    never_ran: dict[str, list[int] | None] = field(default_factory=dict)
    tests: dict[str, str] = field(default_factory=dict)
    # For each backward pass: torch's loss and Paddle's.
    losses: list[list[float]] = field(default_factory=list)
    # Relative error by module path and step.
    layer_errors: dict[str, dict[str, float]] = field(default_factory=dict)

    @property
    def compared_anything(self) -> bool:
        return any(count for what, count in self.compared.items() if what != "random draws")

    @property
    def ok(self) -> bool:
        return self.compared_anything and not self.divergences

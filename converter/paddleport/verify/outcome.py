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
    # value, form, setting, gradient, parameter, draw, control flow, file, crash, timeout or test
    kind: str
    text: str
    original: Place | None = None
    converted: Place | None = None
    test: str | None = None
    module: str | None = None
    # Whether it arose within that layer, and not in a line of the project.
    is_in_layer: bool = False
    # Steps completed before it.
    step: int | None = None
    dtype: str | None = None
    shape: list[int] | None = None
    absolute: float | None = None
    relative: float | None = None
    # For a difference that does not count: why.
    reason: str | None = None


@dataclass
class Traces:
    """What the runs wrote."""

    # For each side that wrote in SRC or OUT: the folder where those files went.
    folders: dict[str, str] = field(default_factory=dict)
    # Paths outside both trees, which were really written.
    outside: list[str] = field(default_factory=list)


@dataclass
class Verification:
    reference: str
    engine: str
    # The first one; for a test suite, the first of each test; with `keep_going`, each independent one.
    divergences: list[Divergence] = field(default_factory=list)
    # Differences after a divergence whose value could not be replaced by torch's.
    unlisted: int = 0
    exempted: list[Divergence] = field(default_factory=list)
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
    # By side, without the time spent on comparing.
    seconds_per_step: dict[str, float] = field(default_factory=dict)
    # Whether the steps were so short that watching them slowed them too.
    times_are_bounds: bool = False
    traces: Traces = field(default_factory=Traces)
    # Saved by one side only, or of a kind that cannot be read.
    files_not_compared: list[str] = field(default_factory=list)
    # Files that Paddle was given from SRC, because OUT lacks them or has another version.
    from_source: list[str] = field(default_factory=list)

    @property
    def compared_anything(self) -> bool:
        return any(
            count
            for what, count in self.compared.items()
            if what not in ("random draws", "numbers", "arrays", "saved files")
        )

    @property
    def ok(self) -> bool:
        return self.compared_anything and not self.divergences

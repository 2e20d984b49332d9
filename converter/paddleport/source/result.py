"""What converting one piece of source text gives."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

MARK = "TODO(paddleport)"

Outcome = Literal["paddle", "helper", "runtime", "marked"]


class Use(NamedTuple):
    """One use of torch in the original text. Lines and columns count from 1."""

    name: str
    outcome: Outcome
    line: int
    column: int
    reason: str = ""
    # In native output: whether a run showed what the line receives.
    was_reached: bool = False


@dataclass
class Conversion:
    text: str
    uses: list[Use] = field(default_factory=list)
    is_native: bool = False


class UnreadableSource(Exception):
    """The text is not Python that can be converted."""

    def __init__(self, reason: str, line: int = 1) -> None:
        super().__init__(reason, line)
        self.reason = reason
        self.line = line

"""What a run over files found."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Final, NamedTuple

from .source.result import MARK

if TYPE_CHECKING:
    from .verify.outcome import Verification

UNSUPPORTED: Final = "PP001"
MARK_LEFT: Final = "PP002"
UNREADABLE: Final = "PP003"
CONFLICT: Final = "PP004"
NOT_WRITTEN: Final = "PP005"
# Advice about torch outside Python code. It does not change the exit status.
TORCH_LEFT: Final = "PP101"


class Finding(NamedTuple):
    """Something to look at. Lines and columns count from 1; in a notebook, from the start of the cell."""

    path: str
    line: int
    column: int
    code: str
    message: str
    cell: int = 0

    def still_applies_to(self, edited: bytes) -> bool:
        """False for a mark that a hand edit has removed."""
        return self.code != UNSUPPORTED or f"{MARK}: {self.message.partition(': ')[0]}".encode() in edited

    def __str__(self) -> str:
        cell = f"cell {self.cell}:" if self.cell else ""
        return f"{self.path}:{cell}{self.line}:{self.column}: {self.code} {self.message}"


@dataclass
class FileResult:
    path: str
    changed: bool = False
    # (torch name, "paddle", "helper", "runtime" or "marked", how many uses)
    uses: list[tuple[str, str, int]] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    imports_runtime: bool = False
    is_script: bool = False
    diff: str = ""
    # The library that it belongs to, if `--with` brought it.
    library: str = ""
    # For native output: the helpers that it names, its lines that need the runtime (line, torch name, why), its
    # lines with torch that no run reached, and a digest of the converted text.
    helpers: list[str] = field(default_factory=list)
    fallbacks: list[tuple[int, str, str]] = field(default_factory=list)
    unreached: list[int] = field(default_factory=list)
    digest: str = ""


@dataclass
class Report:
    output: Path | None = None
    files: list[FileResult] = field(default_factory=list)
    # What was skipped, kept, merged or removed.
    notes: list[str] = field(default_factory=list)
    is_native: bool = False
    # For native output that was learned from a run.
    verification: Verification | None = None

    @property
    def findings(self) -> list[Finding]:
        found = (finding for file in self.files for finding in file.findings)
        return sorted(found, key=lambda finding: (finding.path, finding.cell, finding.line, finding.column))

    @property
    def apis(self) -> Counter[tuple[str, str]]:
        """How often each torch name ended in each outcome."""
        counts: Counter[tuple[str, str]] = Counter()
        for file in self.files:
            for name, outcome, count in file.uses:
                counts[name, outcome] += count
        return counts

    @property
    def outcomes(self) -> dict[str, int]:
        totals = dict.fromkeys(("paddle", *["helper"] * self.is_native, "runtime", "marked"), 0)
        for (_, outcome), count in self.apis.items():
            totals[outcome] += count
        return totals

    @property
    def ok(self) -> bool:
        is_verified = not self.verification or not self.verification.divergences
        return is_verified and all(finding.code == TORCH_LEFT for finding in self.findings)

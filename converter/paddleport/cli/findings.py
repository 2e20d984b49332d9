"""A conversion's findings, grouped by cause. `paddleport check` prints one line for each instead."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator

from ..results import MARK_LEFT, UNSUPPORTED, Finding

_SHOWN = 6


def first_few(items: list[str]) -> str:
    return ", ".join(items[:_SHOWN]) + f" and {len(items) - _SHOWN} more" * bool(items[_SHOWN:])


def _name_and_cause(finding: Finding) -> tuple[str, str]:
    """A mark's message is "<torch name>: <cause>"."""
    if finding.code not in (UNSUPPORTED, MARK_LEFT):
        return "", finding.message
    name, _, cause = finding.message.removeprefix("mark left over: ").partition(": ")
    return name, cause


def by_cause(findings: Iterable[Finding]) -> Iterator[str]:
    """The first finding of each cause in full, and then the places of the others. The commonest cause comes first."""
    groups: dict[tuple[str, str], list[Finding]] = defaultdict(list)
    for finding in findings:
        groups[finding.code, _name_and_cause(finding)[1]].append(finding)
    for group in sorted(groups.values(), key=len, reverse=True):
        yield str(group[0])
        if others := group[1:]:
            places = [f"{each.path}:{f'cell {each.cell}:' if each.cell else ''}{each.line}" for each in others]
            yield f"  {len(others):,} more with this cause: {first_few(list(dict.fromkeys(places)))}"
        if other_names := list(dict.fromkeys(_name_and_cause(each)[0] for each in group))[1:]:
            yield f"  They also name {first_few(other_names)}"

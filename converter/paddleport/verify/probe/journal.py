"""What a side's processes report as they go, one line of JSON each, so that it survives their death."""

from __future__ import annotations

import json
from collections import defaultdict
from typing import Any


class Journal:
    def __init__(self, path: str) -> None:
        self._file = open(path, "ab", buffering=0)  # noqa: SIM115 (open for the whole run)

    def note(self, topic: str, facts: Any) -> None:
        self._file.write(json.dumps([topic, facts]).encode() + b"\n")


def read_journal(text: str) -> dict[str, list[Any]]:
    """By topic. A last line that was cut short is left out."""
    found = defaultdict(list)
    for topic, facts in map(json.loads, text.split("\n")[:-1]):
        found[topic].append(facts)
    return found

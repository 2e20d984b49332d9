"""Naming the lines, on both sides, where a divergence began."""

from __future__ import annotations

import dataclasses
import difflib
from pathlib import Path
from typing import Any

from ..project.facts import Facts
from ..project.project import Project
from ..source import convert_source
from .alignment import Alignment, Version
from .outcome import Divergence, Place
from .probe.statements import holder, targets

_CONTEXT_LINES = 6


class Placer:
    def __init__(self, source: Path, output: Path) -> None:
        self._source, self.output = source, output
        # What only the output has was added by `--with`.
        libraries = [path.stem for path in output.iterdir() if not (source / path.name).exists()]
        facts = Facts.read(output)
        self.project = Project.at(source, {"keep_imports": libraries, "native": facts.is_native}, output, facts)
        self._alignments: dict[str, Alignment] = {}

    def alignment(self, file: str) -> Alignment:
        def convert(text: str) -> str:
            is_own = file in self.project.tree.files
            return convert_source(text, self.project.index.context(file)).text if is_own else text

        if file not in self._alignments:
            self._alignments[file] = Alignment(self._source / file, self.output / file, convert)
        return self._alignments[file]

    def _gradient_statement(self, facts: dict[str, Any]) -> tuple[str, int] | None:
        """A gradient goes wrong in a statement that uses the tensor, not in the one that made it."""
        edits = [(file, number) for file, number in facts["edits"]]
        if facts["gradient_of"]:
            file, number = facts["gradient_of"]
            alignment = self.alignment(file)
            node, scope, _ = alignment.converted.statements[number]
            unpacked = (each for target in targets(node) for each in getattr(target, "elts", [target]))
            names = [name for each in unpacked if (name := holder(each))]
            later = range(number + 1, len(alignment.converted.statements))
            users = [
                (file, n)
                for n in later
                if alignment.converted.statements[n].scope == scope and any(alignment.reads(n, name) for name in names)
            ]
        else:
            users = []
        # An edited statement is the likelier cause.
        return (
            next((each for each in users if each in edits), None)
            or next(iter(edits), None)
            or next(iter(users), None)
            or facts["gradient_of"]
        )

    def place(self, facts: dict[str, Any]) -> Divergence:
        known = {field.name for field in dataclasses.fields(Divergence)}
        divergence = Divergence(**{name: value for name, value in facts.items() if name in known})
        statement = (self._gradient_statement(facts) if "edits" in facts else None) or facts.get("statement")
        file, line = facts.get("line") or (None, 0)
        if statement and statement[0] != file:
            file, line = statement[0], 0
        if file:
            alignment = self.alignment(file)
            number = statement[1] if statement else alignment.converted.at_line(line)
            original, converted = (None, line) if number is None else alignment.lines_of(number, line)
            original = original or _same_kind_of_line(alignment, converted)
            divergence.converted = _place(self.output / file, alignment.converted, converted)
            divergence.original = _place(self._source / file, alignment.original, original)
        return divergence

    def never_ran(self, ran: list[list[Any]], imported: set[str]) -> dict[str, list[int] | None]:
        done = {(file, number) for file, number in ran}
        found: dict[str, list[int] | None] = {}
        for file in sorted(self.project.python_files | imported):
            if file in imported:
                alignment = self.alignment(file)
                idle = [n for n in range(len(alignment.converted.statements)) if (file, n) not in done]
                if lines := [alignment.converted.span(n)[0] for n in idle if alignment.is_converted(n)]:
                    found[file] = sorted(set(lines))
            elif (self.output / file).is_file() and (self.output / file).read_bytes() != (
                self._source / file
            ).read_bytes():
                found[file] = None
        return found


def _same_kind_of_line(alignment: Alignment, line: int) -> int | None:
    """For an import or a definition: the most similar line of the original."""
    text = "".join(alignment.converted.lines[line - 1 : line])
    close = difflib.get_close_matches(text, alignment.original.lines, 1, 0.3)
    return alignment.original.lines.index(close[0]) + 1 if close else None


def _place(path: Path, version: Version, line: int | None) -> Place | None:
    if not line or line > len(version.lines):
        return None
    numbers = range(max(line - _CONTEXT_LINES, 1), min(line + _CONTEXT_LINES, len(version.lines)) + 1)
    return Place(str(path), line, version.lines[line - 1].strip(), {n: version.lines[n - 1] for n in numbers})

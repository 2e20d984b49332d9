"""Pairing a converted file's statements with the original's."""

from __future__ import annotations

import ast
import difflib
import importlib.util
import re
from collections.abc import Callable, Hashable, Sequence
from functools import cached_property
from pathlib import Path

from ..source.result import UnreadableSource
from .probe.statements import READ, Statement, holder, numbered_parts, own_expressions, statements, targets


class Version:
    """One text of a file, as statements."""

    def __init__(self, text: str) -> None:
        self.text, self.lines = text, text.split("\n")
        try:
            self.statements = statements(ast.parse(text))
        except (SyntaxError, ValueError):  # the run itself will report it
            self.statements = []

    @classmethod
    def read(cls, path: Path) -> Version:
        return cls(importlib.util.decode_source(path.read_bytes()) if path.is_file() else "")

    def span(self, number: int) -> range:
        """A statement's lines, without those of the statements inside it."""
        node = self.statements[number].node
        return range(node.lineno, max(each.end_lineno or 0 for each in own_expressions(node)) + 1)

    def at_line(self, line: int) -> int | None:
        return next((n for n in reversed(range(len(self.statements))) if line in self.span(n)), None)

    def code(self, number: int) -> str:
        return "\n".join(self.lines[line - 1] for line in self.span(number))

    def outline(self, number: int) -> Hashable:
        """The parts of a statement that conversion does not change: its position, its kind and what it assigns."""
        node, scope, _ = self.statements[number]
        assigns = not isinstance(node, ast.For) and targets(node)
        return scope, "assignment" if assigns else type(node).__name__, tuple(map(holder, targets(node)))

    def meaning(self, number: int) -> Hashable:
        """A value that is equal for statements that differ only in layout and comments."""
        node = self.statements[number].node
        return self.outline(number), type(getattr(node, "op", None)).__name__, *map(ast.dump, own_expressions(node))


def _matches(old: Sequence[Hashable], new: Sequence[Hashable]) -> dict[int, int]:
    if old == new:
        return {n: n for n in range(len(new))}
    blocks = difflib.SequenceMatcher(None, old, new, autojunk=False).get_matching_blocks()
    return {start + n: origin + n for origin, start, size in blocks for n in range(size)}


def _each(
    version: Version, describe: Callable[[Version, int], Hashable], numbers: range | None = None
) -> list[Hashable]:
    return [describe(version, n) for n in (range(len(version.statements)) if numbers is None else numbers)]


class Alignment:
    """Pairs statements by converting the original again. That also shows which statements were edited by hand."""

    def __init__(self, original: Path, converted: Path, convert: Callable[[str], str]) -> None:
        self.original, self.converted = Version.read(original), Version.read(converted)
        try:
            text = convert(self.original.text)
        except UnreadableSource:
            text = self.original.text
        self._fresh = self.converted if text == self.converted.text else Version(text)
        self.edited: set[int] = set()
        self._to_fresh = self._match_edits()
        to_original = _matches(_each(self.original, Version.outline), _each(self._fresh, Version.outline))
        self.to_original = {n: to_original[fresh] for n, fresh in self._to_fresh.items() if fresh in to_original}

    def _match_edits(self) -> dict[int, int]:
        fresh, converted = self._fresh, self.converted
        if fresh is converted:
            return {n: n for n in range(len(converted.statements))}
        found: dict[int, int] = {}
        matcher = difflib.SequenceMatcher(None, _each(fresh, Version.meaning), _each(converted, Version.meaning), False)
        for change, old_start, old_end, start, end in matcher.get_opcodes():
            old, new = range(old_start, old_end), range(start, end)
            inner = _matches(_each(fresh, Version.outline, old), _each(converted, Version.outline, new))
            found |= {new[n]: old[origin] for n, origin in inner.items()}
            if change != "equal":
                self.edited.update(new)
        return found

    @cached_property
    def plan(self) -> list[tuple[int | None, bool, bool]]:
        def parts_pair_up(number: int, original: int) -> bool:
            if self.converted.code(number) == self.original.code(original):
                return True
            pair: tuple[Statement, ...] = self.converted.statements[number], self.original.statements[original]
            return len({tuple(role == READ for _, role in numbered_parts(each.node)) for each in pair}) == 1

        originals = ((n, self.to_original.get(n)) for n in range(len(self.converted.statements)))
        return [(each, each is not None and parts_pair_up(n, each), n in self.edited) for n, each in originals]

    def is_converted(self, number: int) -> bool:
        return number not in self.to_original or self.converted.code(number) != self.original.code(
            self.to_original[number]
        )

    def reads(self, number: int, name: str) -> bool:
        node = self.converted.statements[number].node
        read = (each for each in own_expressions(node) if each not in targets(node))
        return any(re.search(rf"\b{re.escape(name)}\b", ast.unparse(each)) for each in read)

    def lines_of(self, number: int, line: int | None = None) -> tuple[int | None, int]:
        """The original's line and the converted one; within an edited statement, the first line that was edited."""
        span = self.converted.span(number)
        if number in self.edited and number in self._to_fresh:
            unedited = [self._fresh.lines[each - 1].strip() for each in self._fresh.span(self._to_fresh[number])]
            line = next((each for each in span if self.converted.lines[each - 1].strip() not in unedited), line)
        line = line if line and line in span else span[0]
        nearest = max((n for n in self.to_original if n <= number), default=None)
        if nearest is None:
            return None, line
        original = self.original.span(self.to_original[nearest])
        return original[min(span.index(line), len(original) - 1)], line

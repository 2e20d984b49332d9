"""The lines and files that a comment or a setting exempts from being compared."""

from __future__ import annotations

import ast
import io
import re
import tokenize
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from pathlib import Path

from ..project.project import Project
from .alignment import Version
from .placing import Placer

_COMMENT = re.compile(r"#\s*paddleport:\s*no-verify\b")
_ENTRY = re.compile(r"(.*?)(?::(\d+)(?:-(\d+))?)?")


def _has_comment(path: Path) -> bool:
    return path.is_file() and b"no-verify" in path.read_bytes()


def _commented_lines(version: Version) -> list[int]:
    tokens = tokenize.generate_tokens(io.StringIO(version.text).readline) if version.statements else ()
    return [each.start[0] for each in tokens if each.type == tokenize.COMMENT and _COMMENT.search(each.string)]


def _covered(version: Version, lines: Iterable[int]) -> set[int]:
    """The statements on these lines. The first line of a block, a function or a class stands for all of it."""
    covered = set(lines := list(lines))
    for node in ast.walk(ast.parse(version.text)) if version.statements else ():
        if isinstance(node, (ast.stmt, ast.ExceptHandler)):
            last = node.end_lineno or node.lineno
            header = range(
                node.lineno,
                max(body[0].lineno - 1, node.lineno) + 1 if (body := getattr(node, "body", None)) else last + 1,
            )
            if any(line in header for line in lines):
                covered.update(range(node.lineno, last + 1))
    return {number for number, each in enumerate(version.statements) if each.node.lineno in covered}


class Exemptions:
    def __init__(self, project: Project, placer: Placer | None = None) -> None:
        """Without a placer, only the original is read."""
        self._project, self._placer = project, placer
        found = (_ENTRY.fullmatch(each) for each in project.settings.no_verify)
        self._entries = [(each[1], each[2], each[3] or each[2]) for each in found if each]
        # For each file: the original's statements by number, and the conversion's lines.
        self.original: dict[str, list[int]] = {}
        self.converted: dict[str, list[int]] = {}
        for file in project.python_files:
            is_commented = _has_comment(project.root / file) or (placer and _has_comment(placer.output / file))
            if is_commented or any(fnmatchcase(file, pattern) for pattern, *_ in self._entries):
                self._add(file)

    def has_file(self, path: str) -> bool:
        return any(not first and fnmatchcase(path, pattern) for pattern, first, _ in self._entries)

    def _listed_lines(self, file: str, version: Version) -> Iterator[int]:
        for pattern, first, last in self._entries:
            if fnmatchcase(file, pattern):
                yield from range(int(first or 1), min(int(last or 2**31), len(version.lines)) + 1)

    def _add(self, file: str) -> None:
        version = Version.read(self._project.root / file)
        original = _covered(version, [*_commented_lines(version), *self._listed_lines(file, version)])
        if self._placer:
            alignment = self._placer.alignment(file)
            numbers = _covered(alignment.converted, _commented_lines(alignment.converted))
            numbers |= {number for number, origin in alignment.to_original.items() if origin in original}
            original |= {alignment.to_original[number] for number in numbers & alignment.to_original.keys()}
            self.converted[file] = sorted({line for number in numbers for line in alignment.converted.span(number)})
        if original:
            self.original[file] = sorted(original)

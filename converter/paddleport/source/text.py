"""The original text, addressed as `ast` addresses it (in UTF-8 bytes), and the edits made to it."""

from __future__ import annotations

import bisect
import functools
import itertools
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple, Protocol

_STRING_OR_COMMENT = re.compile(
    rb"""\#[^\r\n]*
    | \"\"\"(?:[^"\\]+|\\.|"(?!""))*\"\"\" | '''(?:[^'\\]+|\\.|'(?!''))*'''
    | "(?:[^"\\\r\n]|\\\r\n|\\.)*" | '(?:[^'\\\r\n]|\\\r\n|\\.)*'""",
    re.VERBOSE | re.DOTALL,
)
_SKIP = re.compile(rb"#\s*paddleport:\s*skip\b")
_INDENT = re.compile(rb"[ \t\f]*")
_LINE_END = re.compile(rb"\r\n?|\n")
_REST_OF_LINE = re.compile(rb"[ \t]*(#[^\r\n]*)?(?=[\r\n]|\Z)")


class Located(Protocol):
    lineno: int
    col_offset: int
    end_lineno: int | None
    end_col_offset: int | None


class Edit(NamedTuple):
    start: int
    end: int
    # Orders insertions at one offset: outer brackets open first and close last.
    rank: int
    text: str


_BEFORE_ALL = -(1 << 62)


class SourceText:
    def __init__(self, text: str) -> None:
        self.data = text.encode()
        self._is_ascii = text.isascii()
        self.edits: list[Edit] = []
        self._comments_above: list[tuple[int, str]] = []
        self._marks: dict[tuple[int, str], int] = {}
        self._line_starts = [0, 0, *itertools.accumulate(map(len, self.data.splitlines(keepends=True)))]
        self.newline = found[0].decode() if (found := _LINE_END.search(self.data)) else "\n"

    def start(self, node: Located) -> int:
        return self._line_starts[node.lineno] + node.col_offset

    def end(self, node: Located) -> int:
        return self._line_starts[node.end_lineno or 0] + (node.end_col_offset or 0)

    def between(self, start: int, end: int) -> str:
        return self.data[start:end].decode()

    def of(self, node: Located) -> str:
        return self.between(self.start(node), self.end(node))

    def line_at(self, offset: int) -> int:
        return bisect.bisect_right(self._line_starts, offset, hi=max(len(self._line_starts) - 1, 2)) - 1

    def line_start(self, line: int) -> int:
        return self._line_starts[min(line, len(self._line_starts) - 1)]

    def position(self, offset: int) -> tuple[int, int]:
        """The line, and the column in characters, both from 1."""
        line = self.line_at(offset)
        if self._is_ascii:
            return line, offset - self._line_starts[line] + 1
        return line, len(self.data[self._line_starts[line] : offset].decode(errors="replace")) + 1

    def indent(self, line: int) -> str:
        found = _INDENT.match(self.data, self._line_starts[line])
        return found[0].decode() if found else ""

    def starts_line(self, node: Located) -> bool:
        return len(self.indent(node.lineno)) == node.col_offset and not self._continues(node.lineno)

    def top_of_comments_above(self, line: int) -> int:
        """Where the comments that belong to a line begin. Those that open the file belong to the file."""
        for top in range(line, 1, -1):
            above = self.data[self._line_starts[top - 1] : self._line_starts[top]].lstrip()
            if not above.startswith(b"#"):
                return top if top > 2 else line
        return line

    def rest_of_line(self, node: Located) -> str | None:
        """The comment after a node, "" for none, or None where more code follows."""
        found = _REST_OF_LINE.match(self.data, self.end(node))
        return (found[1] or b"").decode() if found else None

    @functools.cached_property
    def _tokens(self) -> list[tuple[int, int]]:
        return [found.span() for found in _STRING_OR_COMMENT.finditer(self.data)]

    def token_around(self, offset: int) -> bytes:
        """The string or comment that an offset lies inside, or b""."""
        at = bisect.bisect_left(self._tokens, (offset, 0)) - 1
        return self.data[slice(*self._tokens[at])] if at >= 0 and offset < self._tokens[at][1] else b""

    @functools.cached_property
    def skipped_lines(self) -> frozenset[int]:
        found = (match.start() for match in _SKIP.finditer(self.data))
        return frozenset(self.line_at(at) for at in found if self.token_around(at + 1).startswith(b"#"))

    def _continues(self, line: int) -> bool:
        start = self._line_starts[line]
        before = self.data[self._line_starts[line - 1] : start].rstrip(b"\r\n")
        return before.endswith(b"\\") and not self.token_around(start - 2).startswith(b"#")

    def replace(self, start: int, end: int, text: str, rank: int = 0) -> None:
        self.replace_all([Edit(start, end, rank, text)])

    def replace_all(self, edits: list[Edit]) -> None:
        """A comment in the old text that the new text lacks moves above the line."""
        edits = [edit for edit in edits if self.data[edit.start : edit.end] != edit.text.encode()]
        self.edits += edits
        commented = [edit for edit in edits if b"#" in self.data[edit.start : edit.end]]
        kept = [comment for edit in edits for comment in re.findall(r"#[^\r\n]*", edit.text)] if commented else []
        for edit in commented:
            for token in map(bytes.decode, _STRING_OR_COMMENT.findall(self.data, edit.start, edit.end)):
                if token in kept:
                    kept.remove(token)
                elif token.startswith("#"):
                    self._comments_above.append((edit.start, token))

    def surround(self, start: int, end: int, before: str, after: str, size: int) -> None:
        """`size` is the length of the whole expression that asks for it."""
        self.edits += [Edit(start, start, -size, before), Edit(end, end, size, after)]

    def insert_lines(self, offset: int, lines: list[str]) -> None:
        self.edits.append(Edit(offset, offset, _BEFORE_ALL, "".join(line + self.newline for line in lines)))

    def add_mark(self, offset: int, comment: str) -> None:
        """A comment above the line, or as near above it as one can stand; once for each line."""
        key = self.line_at(offset), comment
        self._marks[key] = min(offset, self._marks.get(key, offset))

    def offsets_of_edits(self, counts: Callable[[str, str], bool]) -> Iterator[int]:
        """Where comments are added, and both ends of each edit whose old and new text count."""
        yield from self._marks.values()
        yield from (offset for offset, _ in self._comments_above)
        for start, end, _, text in self.edits:
            if counts(self.between(start, end), text):
                yield from (start, end)

    def _comment_edits(self) -> Iterator[Edit]:
        inside_edits = {
            line for edit in self.edits for line in range(self.line_at(edit.start) + 1, self.line_at(edit.end - 1) + 1)
        }
        marks = sorted((offset, comment) for (_, comment), offset in self._marks.items())
        for order, (offset, comment) in enumerate(self._comments_above + marks, 1):
            line = self.line_at(offset)
            while line in inside_edits or self._continues(line) or self.token_around(self._line_starts[line]):
                line -= 1
            start = self._line_starts[line]
            yield Edit(start, start, _BEFORE_ALL + order, self.indent(line) + comment + self.newline)

    def edited(self, boundaries: list[int]) -> list[str]:
        """The new text of each stretch between two boundaries."""
        comments = self._comment_edits() if self._comments_above or self._marks else ()
        edits = sorted([*self.edits, *comments], reverse=True)
        stretches = []
        for at, end in itertools.pairwise(boundaries):
            pieces = []
            while edits and (edits[-1].start < end or end == boundaries[-1]):
                edit = edits.pop()
                pieces += [self.between(at, edit.start), edit.text]
                # `if(x).max()` loses the bracket that kept it apart from the keyword.
                if edit.rank < 0 and edit.text[:1].isalpha() and pieces[-2][-1:].isalpha():
                    pieces[-2] += " "
                at = edit.end
            stretches.append("".join(pieces) + self.between(at, end))
        return stretches

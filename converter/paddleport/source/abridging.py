"""A shorter form of the output that is valid only if the whole is, so that checking it takes less time."""

from __future__ import annotations

import ast
import bisect
import keyword
import re
from collections.abc import Iterator

from .text import SourceText

_DECLARATION = re.compile(rb"\n\s*(?:global|nonlocal) ")


def _is_name(text: str) -> bool:
    return text.isidentifier() and not keyword.iskeyword(text)


def _functions(body: list[ast.stmt]) -> Iterator[ast.FunctionDef]:
    for statement in body:
        if type(statement) is ast.FunctionDef:
            yield statement
        elif type(statement) is ast.ClassDef:
            yield from _functions(statement.body)


def abridged(text: SourceText, tree: ast.Module) -> str:
    """With `pass` for each function in which names were at most replaced by other names."""
    risky = sorted(text.offsets_of_edits(lambda old, new: not all(map(_is_name, f"{old}.{new}".split(".")))))
    boundaries, stand_ins = [0], []
    for function in () if _DECLARATION.search(text.data) else _functions(tree.body):
        first = function.decorator_list[0].lineno if function.decorator_list else function.lineno
        start, end = text.line_start(first), text.line_start((function.end_lineno or first) + 1)
        if bisect.bisect_left(risky, start) == bisect.bisect_right(risky, end):
            boundaries += start, end
            stand_ins.append(f"{text.indent(first)}pass\n")
    kept = text.edited([*boundaries, len(text.data)])[::2]
    return "".join(map(str.__add__, kept, [*stand_ins, ""]))

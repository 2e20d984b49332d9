"""Keeping a file's opening imports in isort's order, where its author had them so."""

from __future__ import annotations

import ast
import re
import sys

from paddleport_mappings.libraries import HELPERS, RUNTIME

_IMPORT = r"(?:import [^\r\n\\;(]+|from [\w.]+ import (?:\([^)]*\)[^\r\n]*|[^\r\n\\;(]+))\r?\n"
_BLOCK = re.compile(rf"^(?:{_IMPORT})+(?:\r?\n(?:{_IMPORT})+)*", re.MULTILINE)


def _module(statement: str) -> str:
    return statement.split()[1]


def _key(statement: str) -> tuple[bool, str]:
    return statement.startswith("from"), _module(statement).lower()


def _opening_block(text: str) -> re.Match[str] | None:
    """Only after nothing but comments and a docstring."""
    block = _BLOCK.search(text)
    try:
        return block if block and len(ast.parse(text[: block.start()]).body) <= 1 else None
    except SyntaxError:  # it is inside a string
        return None


def _sections(block: re.Match[str]) -> list[list[str]]:
    return [re.findall(_IMPORT, each[0]) for each in re.finditer(f"(?:{_IMPORT})+", block[0])]


def in_order(source: str, converted: str) -> str:
    before, after = _opening_block(source), _opening_block(converted)
    if not before or not after:
        return converted
    for section in _sections(before):
        sorts = {_module(each).partition(".")[0] in sys.stdlib_module_names for each in section}
        if len(sorts) > 1 or (section != sorted(section, key=_key) and not _module(section[0]).startswith(".")):
            return converted
    sections = _sections(after)
    ours = [each for section in sections for each in section if _module(each).startswith((HELPERS, RUNTIME))]
    sections = [kept for section in sections if (kept := [each for each in section if each not in ours])]
    # They are the project's own modules. Those stand after Paddle's section, and before any relative imports.
    roots = [{_module(each).partition(".")[0] for each in section} for section in sections]
    outer = (at + 1 for at, names in enumerate(roots) if "paddle" in names or names <= sys.stdlib_module_names)
    place = max(outer, default=0)
    if place == len(sections) or "" in roots[place]:
        sections.insert(place, [])
    sections[place] += ours
    ordered = (each if _module(each[0]).startswith(".") else sorted(each, key=_key) for each in sections if each)
    newline = "\r\n" if after[0].endswith("\r\n") else "\n"
    return converted[: after.start()] + newline.join(map("".join, ordered)) + converted[after.end() :]

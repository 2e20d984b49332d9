"""Examples in docstrings. doctest runs them with their module's names, among which torch's no longer are."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable

from .project import ModuleContext
from .result import Conversion, UnreadableSource
from .text import SourceText

ConvertCells = Callable[[list[str], ModuleContext], list[Conversion]]

_DOCSTRING = re.compile(
    r"""(?:\A|:[ \t]*(?:#.*)?\r?\n)(?:[ \t]*(?:#.*)?\r?\n)*[ \t]*[rRuU]?("{3}|'{3})((?:(?!\1)[\s\S])*)\1"""
)
_EXAMPLE = re.compile(r"(?m)^([ \t]*)>>> (.*\n(?:\1\.\.\.(?: .*|\r?)\n)*)")
_NAME = re.compile(r"(?<![\w.])\w+")
_IMPORT = re.compile(r"(?m)^(?:from (\w+)[\w.]* import (\([^)]*\)|[\w, ]+)|import ((\w+)[\w. ]*))")


def convert_doctests(original: str, converted: str, context: ModuleContext, convert_cells: ConvertCells) -> str:
    """The converted module, with each docstring's examples converted as a program that imports what it needs."""
    if SourceText(original).skipped_lines:
        return converted
    imports = _imports_by_name(original, context)
    torch_names = {*imports, *context.roots}

    def convert(found: re.Match[str]) -> str:
        sources = [re.sub(r"(?m)^[ \t]*\.\.\. ?", "", each[2]) for each in _EXAMPLE.finditer(found[2])]
        if not (names := torch_names.intersection(_NAME.findall("".join(sources)))):
            return found[0]
        own = _imports_by_name("".join(sources), context)
        prelude = "\n".join(imports[name] for name in sorted(names & imports.keys() - own.keys()))
        try:
            first, *cells = (each.text for each in convert_cells([prelude, *(s[:-1] for s in sources)], context))
        except UnreadableSource:  # it cannot run on torch either
            return found[0]
        if cells == [each[:-1] for each in sources]:
            return found[0]
        newline = "\r\n" if "\r\n" in found[2] else "\n"
        cells[0] = newline.join([*filter(None, first.splitlines()), cells[0]])
        examples = _EXAMPLE.sub(lambda each: _with_prompts(cells.pop(0), each[1]), found[2])
        return found[0][: found.start(2) - found.start()] + examples + found[1]

    return _DOCSTRING.sub(convert, converted)


def _imports_by_name(text: str, context: ModuleContext) -> dict[str, str]:
    """For each name that the module takes from torch, a statement that imports only it."""
    imports = {}
    for found in _IMPORT.finditer(text):
        if found[4] in context.roots:
            imports[found[3].split()[-1].partition(".")[0]] = found[0].rstrip()
        elif found[1] in context.roots:
            for name in re.findall(r"\w+(?: as \w+)?", re.sub("#.*", "", found[2])):
                imports[name.split()[-1]] = f"from {found[0].split()[1]} import {name}"
    return imports


def _with_prompts(source: str, indent: str) -> str:
    """A line begins a new example if the lines before it are a whole statement and it does not carry that on."""
    written, statement = [], ""
    for line in source.split("\n") if source.strip() else ():
        if re.match(r"(?!(?:else|elif|except|finally)\b)\S", line) and _is_whole(statement):
            statement = ""
        if statement or line.strip():
            written.append(f"{indent}{'...' if statement else '>>>'}{' ' * bool(line.strip())}{line}\n")
            statement += line + "\n"
    return "".join(written)


def _is_whole(statement: str) -> bool:
    try:
        ast.parse(statement)
    except SyntaxError:
        return False
    return True

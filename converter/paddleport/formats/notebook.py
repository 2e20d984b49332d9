"""Jupyter notebooks: code cells are converted as one module; magics, outputs and metadata stay."""

from __future__ import annotations

import ast
import json
import re
from typing import Any

from paddleport_mappings.libraries import HELPERS

from ..project.project import Project
from ..results import UNREADABLE, FileResult, Finding
from ..source import convert_cells
from ..source.result import UnreadableSource
from . import leftovers
from .python import record

_PYTHON_CELL_MAGIC = re.compile(r"\s*%%(time|timeit|capture|prun)\b")
# Magics that are followed by Python on the same line, such as `%time`; then lines that are not Python at all.
_TIMING = re.compile(r"^(\s*(?:[\w, ]+=\s*)?)(%(?:time|timeit|prun)(?: +-[nrp] ?\d+| +-[oqtc])* +)(?=\S)")
_MAGIC = re.compile(r"^(\s*(?:[\w., ]+=\s*)?)([%!?].*|[\w.]+\?\??\s*|(?:pip|conda|cd|ls) .*)$", re.DOTALL)
_PLACEHOLDER = re.compile(r"__magic_(\d+)__(?:; | = )?")


def _mask(source: str, magics: list[str]) -> str:
    """Valid Python with a placeholder for each magic. Only lines that do not parse are taken for magics."""
    lines = source.split("\n")
    while True:
        try:
            ast.parse("\n".join(lines))
            return "\n".join(lines)
        except (SyntaxError, ValueError, RecursionError) as error:
            number = min(getattr(error, "lineno", None) or 1, len(lines)) - 1
            while lines[number].endswith("\\") and number + 1 < len(lines):
                lines[number : number + 2] = ["\n".join(lines[number : number + 2])]
            found = _TIMING.match(lines[number]) or _MAGIC.match(lines[number])
            if not found:
                raise UnreadableSource(getattr(error, "msg", str(error)), number + 1) from None
        rest = lines[number][found.end() :]
        joint = "" if not rest else " = " if "=" in found[1] else "; "
        lines[number] = f"{found[1]}__magic_{len(magics)}__{joint}{rest}"
        magics.append(found[2])


def _code_cells(notebook: Any) -> dict[int, tuple[Any, str]]:
    if notebook.get("metadata", {}).get("kernelspec", {}).get("language", "python").lower() != "python":
        return {}
    cells = enumerate(notebook["cells"], 1)
    return {number: (cell, "".join(cell["source"])) for number, cell in cells if cell["cell_type"] == "code"}


def convert(data: bytes, result: FileResult, project: Project) -> bytes:
    try:
        notebook = json.loads(data)
        cells = _code_cells(notebook)
        types = [cell["cell_type"] for cell in notebook["cells"]]
    except (ValueError, RecursionError) as error:
        raise UnreadableSource(f"not valid JSON: {error}", getattr(error, "lineno", 1)) from None
    except (KeyError, TypeError, AttributeError):
        raise UnreadableSource("not a notebook of format 4") from None

    for number, name in enumerate(types, 1):
        if name not in ("code", "markdown", "raw"):
            message = f"cell not converted: format 4 has no cells of type {name!r}"
            result.findings.append(Finding(result.path, 1, 1, UNREADABLE, message, number))

    magics: list[str] = []
    masked: dict[int, str] = {}
    for number, (_, source) in cells.items():
        result.findings += leftovers.in_notebook_commands(result.path, source, number)
        if not source.lstrip().startswith("%%") or _PYTHON_CELL_MAGIC.match(source):
            try:
                masked[number] = _mask(source, magics)
            except UnreadableSource as error:
                message = f"cell not converted: {error.reason}"
                result.findings.append(Finding(result.path, error.line, 1, UNREADABLE, message, number))

    changed = False
    conversions = convert_cells(list(masked.values()), project.index.context(result.path))
    for (number, text), conversion in zip(masked.items(), conversions):
        record(result, text, conversion, number)
        if conversion.text != text:
            changed, cell = True, cells[number][0]
            source = _PLACEHOLDER.sub(lambda found: magics[int(found[1])], conversion.text)
            cell["source"] = source if isinstance(cell["source"], str) else re.findall(r".*\n|.+", source)
    if HELPERS in (whole := "\n".join(each.text for each in conversions)):  # its import is in one cell only
        from ..helpers import helpers_used

        result.helpers = helpers_used(whole)
    result.is_script = True
    return _dump_like(notebook, data) if changed else data


def _dump_like(notebook: Any, original: bytes) -> bytes:
    """Keep the original's indentation and line ends, so that a diff shows only the cells."""
    indent = re.search(rb'\n([ \t]*)"', original[:100])
    text = json.dumps(notebook, indent=indent[1].decode() if indent else None, ensure_ascii=original.isascii())
    text += "\n" * original.endswith(b"\n")
    return text.replace("\n", "\r\n" if b"\r\n" in original else "\n").encode(
        json.detect_encoding(original), "backslashreplace"
    )

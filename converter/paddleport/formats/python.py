"""Python modules, stubs and scripts."""

from __future__ import annotations

import ast
import hashlib
import io
import re
import tokenize
from collections import Counter

from paddleport_mappings.libraries import HELPERS, RUNTIME

from ..project.project import Project
from ..results import MARK_LEFT, UNSUPPORTED, FileResult, Finding
from ..source import convert_source
from ..source.result import MARK, Conversion, UnreadableSource
from . import leftovers

# A converted package is imported from outside its folder, so its __init__.py has to find the runtime.
PACKAGE_LOCATOR = "_paddleport"

_IMPORTS_RUNTIME = re.compile(rf"\b(?:import|from) {RUNTIME}\b")
_RUNS_SOMETHING = re.compile(r"\n(?:if __name__|for |while |with |try:|[\w.]+\()")


def convert(data: bytes, result: FileResult, project: Project) -> bytes:
    try:
        encoding, _ = tokenize.detect_encoding(io.BytesIO(data).readline)
        text = data.decode(encoding)
    except SyntaxError as error:
        raise UnreadableSource(f"{error}; save it as UTF-8 or declare its encoding") from None
    except UnicodeDecodeError as error:
        reason = f"not valid {error.encoding}; save it as UTF-8 or declare its encoding"
        raise UnreadableSource(reason, data.count(b"\n", 0, error.start) + 1) from None
    conversion = convert_source(text, project.index.context(result.path), doctests=not result.library)
    record(result, text, conversion)
    result.is_script = "\nfrom ." not in text and bool(_RUNS_SOMETHING.search(text))
    if result.path.rpartition("/")[2] == "setup.py":
        result.findings += leftovers.in_setup_script(result.path, text)
    return data if conversion.text == text else conversion.text.encode(encoding)


def record(result: FileResult, text: str, conversion: Conversion, cell: int = 0) -> None:
    """Add what converting this text found."""
    counts = Counter((use.name, use.outcome) for use in conversion.uses)
    result.uses += [(name, outcome, count) for (name, outcome), count in counts.items()]
    result.imports_runtime |= RUNTIME in conversion.text and bool(_IMPORTS_RUNTIME.search(conversion.text))
    if HELPERS in conversion.text:
        from ..helpers import helpers_used

        result.helpers += helpers_used(conversion.text)
    if conversion.is_native:
        lines = {(use.line, use.name, use.reason) for use in conversion.uses if use.outcome == "runtime"}
        result.fallbacks += sorted(lines)
        result.unreached += sorted({use.line for use in conversion.uses if not use.was_reached})
        result.digest = hashlib.sha256((result.digest + conversion.text).encode()).hexdigest()[:16]
    result.findings += [
        Finding(result.path, use.line, use.column, UNSUPPORTED, f"{use.name}: {use.reason}", cell)
        for use in dict.fromkeys(conversion.uses)
        if use.outcome == "marked"
    ]
    if MARK in text:
        for token in tokenize.generate_tokens(io.StringIO(text, newline=None).readline):
            if token.type == tokenize.COMMENT and MARK in token.string:
                message = "mark left over" + token.string.partition(MARK)[2]
                result.findings.append(
                    Finding(result.path, token.start[0], token.start[1] + 1, MARK_LEFT, message, cell)
                )


def with_package_locator(data: bytes) -> bytes:
    """A package's __init__.py that finds the runtime before it imports anything else."""
    statement = f"from . import {PACKAGE_LOCATOR}  # noqa: F401".encode()
    try:
        module = ast.parse(data)
    except (SyntaxError, ValueError):
        return data
    if statement in data:
        return data
    body = module.body[ast.get_docstring(module) is not None :]
    first = next((node for node in body if getattr(node, "module", None) != "__future__"), None)
    bom = b"\xef\xbb\xbf" if data.startswith(b"\xef\xbb\xbf") else b""
    lines, newline = data[len(bom) :].splitlines(True), b"\r\n" if b"\r\n" in data else b"\n"
    if first is None and lines and not lines[-1].endswith(b"\n"):
        lines[-1] += newline
    start = min(node.lineno for node in (first, *getattr(first, "decorator_list", ()))) - 1 if first else len(lines)
    return b"".join([bom, *lines[:start], statement, newline, *lines[start:]])

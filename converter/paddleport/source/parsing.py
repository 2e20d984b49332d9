"""Parsing, with a plain reason when it fails."""

from __future__ import annotations

import ast
import re
import symtable
import sys
import warnings

from .result import UnreadableSource

TOO_DEEP = "the code is nested more deeply than Python can parse (200 brackets, or about 1,000 chained operations)"

_NEWER_SYNTAX = {
    (3, 14): r"""\b[rR]?[tT][rR]?["']|^\s*except\*?\s+[\w.]+\s*,""",
    (3, 13): r"^\s*(?:type|class|def|async\s+def)\s+\w+\s*\[[^\]]*=",
    (3, 12): r"""^\s*(?:type\s+\w+\s*[\[=]|(?:class|def|async\s+def)\s+\w+\s*\[)|\b[rR]?[fF][rR]?["']|^f-string""",
    (3, 11): r"^\s*except\s*\*|\[.*\*|:\s*\*",
}


def parse(text: str) -> ast.Module:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.parse(text)
    except (RecursionError, MemoryError):
        raise UnreadableSource(TOO_DEEP) from None
    except SyntaxError as error:
        raise UnreadableSource(_reason(text, error), error.lineno or 1) from None
    except ValueError as error:
        raise UnreadableSource(str(error)) from None


def compiler_error(text: str) -> tuple[str, int] | None:
    """Building the symbol table parses the text and checks its scopes, in half the time that its tree takes."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            symtable.symtable(text, "<converted>", "exec")
    except (RecursionError, MemoryError):
        return TOO_DEEP, 1
    except SyntaxError as error:
        return TOO_DEEP if error.msg.startswith("too many") else error.msg, error.lineno or 1
    return None


def check_output(source: str, converted: str) -> None:
    """Output that Python would refuse is never written, unless Python refuses the source too."""
    if (error := compiler_error(converted)) and not compiler_error(source):
        reason, line = error
        if reason == TOO_DEEP:  # a chain of methods becomes nested calls
            raise UnreadableSource(f"once converted, {reason}", line)
        raise UnreadableSource(f"a fault in paddleport (its output is not valid: {reason}); please report it", line)


def _reason(text: str, error: SyntaxError) -> str:
    if error.msg.startswith("too many"):
        return TOO_DEEP
    for version, pattern in _NEWER_SYNTAX.items():
        evidence = f"{error.text}\n{error.msg}"
        if version > sys.version_info and re.search(pattern, evidence, re.MULTILINE) and _is_newer_python(text):
            return f"this syntax needs Python {version[0]}.{version[1]} or later; run paddleport with that Python"
    return error.msg


def _is_newer_python(text: str) -> bool:
    import libcst

    try:
        libcst.parse_module(text)
    except (libcst.ParserSyntaxError, libcst.CSTValidationError):
        return False
    return True

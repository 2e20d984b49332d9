"""Requirement lists and pyproject.toml: torch's packages leave, and the rest stays as written.

A comment takes their place. Paddle's builds have different names and the same files, so to require any one of them
would make the installer write over the build that the user has.
"""

from __future__ import annotations

import codecs
import re
from typing import Any

from ..project.project import Project
from ..results import FileResult
from ..source.result import UnreadableSource
from . import leftovers

NOTE = "# Install Paddle 3.3 yourself, in the build for your device. For a CPU: pip install 'paddlepaddle>=3.3.1,<3.4'"
_REPLACED = ("torch", "torchvision")

_PADDLE_LISTED = re.compile(r"""(?im)(?:^|[\[,])[ \t]*["']?paddlepaddle\b""")

# The requirement, pip's options for it, the comment and the line end; a backslash continues the line.
_LINE = re.compile(
    r"([ \t]*)((?:\\\r?\n|[^\r\n])*?)((?:\s|\\)+--(?:\\\r?\n|[^\r\n#])*?)?([ \t]*(?<!\S)#[^\r\n]*|[ \t]*)(\r\n?|\n|\Z)"
)


def _is_replaced(text: Any) -> bool:
    if not isinstance(text, str) or "torch" not in text.lower():
        return False
    from packaging.requirements import InvalidRequirement, Requirement

    try:
        return Requirement(re.sub(r"\\\r?\n", "", text)).name.lower() in _REPLACED
    except InvalidRequirement:
        return False


def _names_paddle(text: str) -> bool:
    return NOTE in text or bool(_PADDLE_LISTED.search(text))


def convert_list(data: bytes, result: FileResult, project: Project) -> bytes:
    # PowerShell saves `pip freeze > requirements.txt` as UTF-16, and pip reads that.
    encoding = "utf-16" if data.startswith(codecs.BOM_UTF16_LE) else "latin-1"
    bom = codecs.BOM_UTF8 if data.startswith(codecs.BOM_UTF8) else b""
    try:
        text = data[len(bom) :].decode(encoding)
    except UnicodeDecodeError as error:
        raise UnreadableSource(str(error)) from None
    notes = iter([] if _names_paddle(text) else [NOTE])

    def replace(line: re.Match[str]) -> str:
        indent, requirement, _hashes, comment, end = line.groups()
        if not _is_replaced(requirement):
            return line[0]
        kept = "  ".join(filter(None, [next(notes, ""), comment.strip()]))
        return f"{indent}{kept}{end}" if kept else ""

    converted = _LINE.sub(replace, text)
    result.findings += leftovers.scan(
        result.path, converted, "it needs torch; remove it or find its Paddle counterpart"
    )
    return data if converted == text else bom + converted.encode(encoding)


def _remove_from_array(array: Any) -> None:
    for position in reversed([n for n, item in enumerate(array) if _is_replaced(item)]):
        del array[position]


def _remove_from_table(table: Any) -> None:
    for name in [name for name in table if name.lower() in _REPLACED]:
        del table[name]


def convert_pyproject(data: bytes, result: FileResult, project: Project) -> bytes:
    if b"torch" not in data.lower():
        return data
    import tomlkit

    encoding = "utf-8-sig" if data.startswith(codecs.BOM_UTF8) else "utf-8"
    try:
        document: Any = tomlkit.parse(text := data.decode(encoding))
        metadata, poetry = document.get("project", {}), document.get("tool", {}).get("poetry", {})
        groups = (*metadata.get("optional-dependencies", {}).values(), *document.get("dependency-groups", {}).values())
        for array in (metadata.get("dependencies", []), *groups, *poetry.get("extras", {}).values()):
            _remove_from_array(array)
        for holder in (poetry, *poetry.get("group", {}).values()):
            _remove_from_table(holder.get("dependencies", {}))
            _remove_from_table(holder.get("dev-dependencies", {}))
    except (ValueError, AttributeError, TypeError, tomlkit.exceptions.TOMLKitError) as error:
        raise UnreadableSource(f"not a valid pyproject.toml: {error}", getattr(error, "line", 1)) from None
    converted = tomlkit.dumps(document)
    if converted != text and not _names_paddle(text):
        converted = NOTE + ("\r\n" if "\r\n" in text else "\n") + converted
    settings_only = re.sub(r"(?m)^\s*?(name|description|keywords)\s*=.*$", "", converted)
    result.findings += leftovers.scan(result.path, settings_only)
    return converted.encode(encoding)

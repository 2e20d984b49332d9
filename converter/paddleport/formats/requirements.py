"""Requirement lists and pyproject.toml: torch's packages become Paddle, and the rest stays as written."""

from __future__ import annotations

import codecs
import re
from typing import Any

from ..project.project import Project
from ..results import FileResult
from ..source.result import UnreadableSource
from . import leftovers

PADDLE, PADDLE_VERSIONS = "paddlepaddle", ">=3.3.1,<3.4"
_REPLACED = ("torch", "torchvision")

# The requirement, pip's options for it, the comment and the line end; a backslash continues the line.
_LINE = re.compile(
    r"([ \t]*)((?:\\\r?\n|[^\r\n])*?)((?:\s|\\)+--(?:\\\r?\n|[^\r\n#])*?)?([ \t]*(?<!\S)#[^\r\n]*|[ \t]*)(\r\n?|\n|\Z)"
)


def _replacement(text: str, seen: set[str]) -> str | None:
    """The requirement that replaces this one: None if it stays, and empty if Paddle is already listed."""
    if "torch" not in text.lower():
        return None
    from packaging.requirements import InvalidRequirement, Requirement

    try:
        requirement = Requirement(re.sub(r"\\\r?\n", "", text))
    except InvalidRequirement:
        return None
    if requirement.name.lower() not in _REPLACED:
        return None
    marker = f"; {text.rpartition(';')[2].strip()}" if requirement.marker else ""
    if seen & {"", marker}:
        return ""
    seen.add(marker)
    return f"{PADDLE}{PADDLE_VERSIONS}{marker}"


def _paddle_listed(requirements: list[Any]) -> set[str]:
    return {""} if any(re.match(rf"\s*{PADDLE}\b", str(each), re.IGNORECASE) for each in requirements) else set()


def convert_list(data: bytes, result: FileResult, project: Project) -> bytes:
    # PowerShell saves `pip freeze > requirements.txt` as UTF-16, and pip reads that.
    encoding = "utf-16" if data.startswith(codecs.BOM_UTF16_LE) else "latin-1"
    bom = codecs.BOM_UTF8 if data.startswith(codecs.BOM_UTF8) else b""
    try:
        text = data[len(bom) :].decode(encoding)
    except UnicodeDecodeError as error:
        raise UnreadableSource(str(error)) from None
    seen = _paddle_listed(text.splitlines())

    def replace(line: re.Match[str]) -> str:
        indent, requirement, _hashes, comment, end = line.groups()
        new = _replacement(requirement, seen)
        if new is None:
            return line[0]
        return f"{indent}{new}{comment}{end}" if new else f"{indent}{comment.strip()}{end}" * bool(comment.strip())

    converted = _LINE.sub(replace, text)
    result.findings += leftovers.scan(
        result.path, converted, "it needs torch; remove it or find its Paddle counterpart"
    )
    return data if converted == text else bom + converted.encode(encoding)


def _convert_array(array: Any) -> None:
    import tomlkit

    seen = _paddle_listed(array)
    replacements = [(n, _replacement(item, seen)) for n, item in enumerate(array) if isinstance(item, str)]
    for position, new in reversed(replacements):
        if new:
            array[position] = tomlkit.string(new, literal='"' in new or array[position].as_string().startswith("'"))
        elif new is not None:
            del array[position]


def _convert_poetry_table(table: Any) -> None:
    for name in [name for name in table if name.lower() in _REPLACED]:
        del table[name]
        table.setdefault(PADDLE, PADDLE_VERSIONS)


def convert_pyproject(data: bytes, result: FileResult, project: Project) -> bytes:
    if b"torch" not in data.lower():
        return data
    import tomlkit

    encoding = "utf-8-sig" if data.startswith(codecs.BOM_UTF8) else "utf-8"
    try:
        document: Any = tomlkit.parse(data.decode(encoding))
        metadata, poetry = document.get("project", {}), document.get("tool", {}).get("poetry", {})
        groups = (*metadata.get("optional-dependencies", {}).values(), *document.get("dependency-groups", {}).values())
        for array in (metadata.get("dependencies", []), *groups):
            _convert_array(array)
        for holder in (poetry, *poetry.get("group", {}).values()):
            _convert_poetry_table(holder.get("dependencies", {}))
            _convert_poetry_table(holder.get("dev-dependencies", {}))
    except (ValueError, AttributeError, TypeError, tomlkit.exceptions.TOMLKitError) as error:
        raise UnreadableSource(f"not a valid pyproject.toml: {error}", getattr(error, "line", 1)) from None
    converted = tomlkit.dumps(document)
    settings_only = re.sub(r"(?m)^\s*?(name|description|keywords)\s*=.*$", "", converted)
    result.findings += leftovers.scan(result.path, settings_only)
    return converted.encode(encoding)

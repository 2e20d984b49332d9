"""Templates of Python code. With its tags masked, a Jinja template converts as a module does."""

from __future__ import annotations

import re

from ..project.project import Project
from ..results import FileResult
from ..source import convert_source
from ..source.result import UnreadableSource
from . import leftovers, python

_IMPORTS_TORCH = re.compile(r"(?m)^\s*(?:import|from) torch\b")
# A line that holds only a statement of the template, or an expression anywhere.
_TAG = re.compile(r"(?m)^([ \t]*\{[%#](?:(?![%#]\})[\s\S])*[%#]\})(?=[ \t]*\r?$)|\{\{.*?\}\}|\$\{.*?\}")
_MASK = re.compile(r"(?:#)?_tag_(\d+)_")
_ADVICE = "this template is not Python even with its tags masked; convert the code that it gives by hand"


def convert(data: bytes, result: FileResult, project: Project) -> bytes:
    text = data.decode("utf-8-sig", "surrogateescape")
    if not _IMPORTS_TORCH.search(text):
        return data
    tags: list[str] = []

    def mask(tag: re.Match[str]) -> str:
        tags.append(tag[0])
        return f"{'#' * bool(tag[1])}_tag_{len(tags) - 1}_"

    masked = _TAG.sub(mask, text)
    try:
        conversion = convert_source(masked, project.index.context(result.path))
    except UnreadableSource:
        result.findings += leftovers.scan(result.path, text, _ADVICE)[:1]
        return data
    python.record(result, masked, conversion)
    return _MASK.sub(lambda found: tags[int(found[1])], conversion.text).encode("utf-8", "surrogateescape")

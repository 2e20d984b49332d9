"""Writing a report's facts in the format that its file name asks for."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ..errors import CannotStart
from ..output.atomic import write_bytes

# How each report begins, in either format.
_START = re.compile(rb'\s*\{\s*"format": \d+,\s*"ok": (true|false),|<!doctype html>.*<title>paddleport \w+', re.DOTALL)


def check_replaceable(file: Path) -> None:
    if file.exists():
        with file.open("rb") as opened:
            if (start := opened.read(1000)) and not _START.match(start):
                raise CannotStart(f"{file} exists and is not a paddleport report; name another file, or delete it")


def write_facts(facts: Mapping[str, Any], template: str, file: Path, **for_page: Any) -> None:
    """JSON, or the page that the template makes of the facts. All text in a page is escaped."""
    if file.suffix == ".json":
        text = json.dumps(facts, indent=1) + "\n"
    else:
        import jinja2

        pages = jinja2.Environment(
            loader=jinja2.PackageLoader(__package__),
            autoescape=True,
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        text = pages.get_template(template).render({**facts, **for_page})
    check_replaceable(file)
    file.parent.mkdir(parents=True, exist_ok=True)
    write_bytes(str(file), text.encode("utf-8", "replace"))

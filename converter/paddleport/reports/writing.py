"""Writing a report's facts in the format that its file name asks for."""

from __future__ import annotations

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ..output.atomic import write_bytes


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
    file.parent.mkdir(parents=True, exist_ok=True)
    write_bytes(str(file), text.encode("utf-8", "replace"))

"""`.paddleport/facts.json`: that a folder holds native output, and what a run showed of its source."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import CannotStart
from ..output.atomic import write_bytes
from .discovery import STATE_FOLDER

if TYPE_CHECKING:
    from ..source.native.learned import FileFacts

FORMAT = 1


def _file(folder: Path) -> Path:
    return folder / STATE_FOLDER / "facts.json"


@dataclass
class Facts:
    # False once the folder has been converted to exact output again. What was learned is kept.
    is_native: bool = False
    files: dict[str, FileFacts] = field(default_factory=dict)
    # Families of names that `verify` sent to the runtime as a whole, each with the difference that it found.
    runtime_families: dict[str, str] = field(default_factory=dict)

    @classmethod
    def read(cls, folder: Path) -> Facts:
        if not _file(folder).exists():
            return cls()
        try:
            stored = json.loads(_file(folder).read_bytes())
            if stored.pop("format") > FORMAT:
                raise CannotStart(f"{_file(folder)} was written by a newer paddleport; upgrade it")
            facts = cls(**stored)
            for statement in (each for file in facts.files.values() for each in file.values()):
                " ".join([*statement.get("values", {}).values(), *statement.get("inputs", {}).values()])
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise CannotStart(
                f"{_file(folder)} is damaged ({error}); delete it, and convert with a run again"
            ) from None
        return facts

    def write(self, folder: Path) -> None:
        _file(folder).parent.mkdir(parents=True, exist_ok=True)
        text = json.dumps({"format": FORMAT, **vars(self)}, indent=0, sort_keys=True)
        write_bytes(str(_file(folder)), text.encode() + b"\n")

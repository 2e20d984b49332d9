"""An output's record of what was written there, which tells hand edits from our own files."""

from __future__ import annotations

import contextlib
import hashlib
import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, BinaryIO, TypedDict

from ..errors import CannotStart
from ..project.discovery import STATE_FOLDER
from .atomic import write_bytes

FORMAT = 1


class Entry(TypedDict, total=False):
    # The digest of what the last run produced for this path, before any merge.
    written: str
    # The source it came from, relative to the output; another source's files are never removed.
    origin: str
    # A digest of all that the conversion depended on, and what it found.
    inputs: str
    result: dict[str, Any]
    # The file's size and times after it was written. While they are unchanged, the file need not be read.
    stamp: str


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def _is_entry(entry: Any) -> bool:
    kinds = {"written": str, "origin": str, "inputs": str, "result": dict, "stamp": str}
    return all(isinstance(entry[name], kind) for name, kind in kinds.items() if name in entry or name == "written")


def read_entries(output: Path) -> dict[str, Entry]:
    file = output / STATE_FOLDER / "manifest.json"
    if not file.exists():
        return {}
    try:
        stored = json.loads(file.read_bytes())
        if stored["format"] > FORMAT:
            raise CannotStart(f"{file} was written by a newer paddleport; upgrade it")
        if not all(map(_is_entry, stored["files"].values())):
            raise ValueError("an entry has a field of the wrong type")
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        advice = "delete it and run again; files that differ will then be kept and reported"
        raise CannotStart(f"{file} is damaged ({error}); {advice}") from None
    return {path: entry for path, entry in stored["files"].items() if entry["written"]}


class Manifest:
    def __init__(self, output: Path) -> None:
        self._folder = output / STATE_FOLDER
        self._bases = self._folder / "base"
        if self._folder.is_symlink() or self._bases.is_symlink():
            raise CannotStart(f"{self._folder} must not be or hold a symlink")
        self.entries = read_entries(output)
        self._bases.mkdir(parents=True, exist_ok=True)
        self._journal_file = self._folder / "journal"
        self._journal: BinaryIO | None = None

    def announce(self, path: str, present: str | None, entry: Entry) -> None:
        """Note a write before it is made. The manifest is saved last, and the run may be killed before that."""
        if self._journal is None:
            self._journal_file.unlink(missing_ok=True)
            self._journal = open(self._journal_file, "xb", buffering=0)  # noqa: SIM115 (`save` closes it)
        self._journal.write(json.dumps([path, present, entry]).encode() + b"\n")

    def recover(self, identity: Callable[[str], str | None]) -> None:
        """Add to the manifest the files that a killed run announced and then wrote."""
        if not self._journal_file.is_file():
            return
        for line in self._journal_file.read_bytes().splitlines():
            with contextlib.suppress(ValueError, TypeError, KeyError, OSError):  # the last line may be cut short
                path, present, entry = json.loads(line)
                if _is_entry(entry) and identity(path) != present:
                    self.entries[path] = entry
        self.save()

    def keep_base(self, data: bytes, name: str) -> None:
        """Keep what was produced, as the common ancestor of a later merge."""
        path = os.path.join(self._bases, name)
        if not os.path.exists(path):
            write_bytes(path, data, 0o600)

    def base(self, name: str) -> bytes | None:
        with contextlib.suppress(OSError):
            data = (self._bases / name).read_bytes()
            return data if digest(data) == name else None
        return None

    def save(self) -> None:
        write_bytes(str(self._folder / "manifest.json"), json.dumps({"format": FORMAT, "files": self.entries}).encode())
        if self._journal:
            self._journal.close()
        self._journal = None
        self._journal_file.unlink(missing_ok=True)
        for name in set(os.listdir(self._bases)) - {entry["written"] for entry in self.entries.values()}:
            (self._bases / name).unlink()

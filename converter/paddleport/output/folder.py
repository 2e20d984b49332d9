"""An output folder. Hand edits, and files that paddleport did not write, are never overwritten."""

from __future__ import annotations

import contextlib
import os
import re
import shutil
import stat
from collections.abc import Callable
from pathlib import Path

from paddleport_mappings.libraries import RUNTIME

from ..results import CONFLICT, NOT_WRITTEN, FileResult, Finding
from .atomic import replacing, write_bytes
from .manifest import Entry, Manifest, digest

# Larger files (data, weights) are known by size and time, and are never merged.
MAX_MERGED_BYTES = 16 * 2**20
_CONFLICT_MARKER = re.compile(rb"^<<<<<<< your edit", re.MULTILINE)


def read_small(path: str) -> bytes | None:
    with open(path, "rb") as file:
        return file.read() if os.fstat(file.fileno()).st_size <= MAX_MERGED_BYTES else None


def stamp(path: str) -> str:
    """Changes whenever the file does, and costs no reading."""
    status = os.stat(path)
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def identity(path: str) -> str | None:
    """A digest that identifies the file or link at this path, or None if there is none."""
    try:
        status = os.lstat(path)
    except FileNotFoundError:
        return None
    if stat.S_ISLNK(status.st_mode):
        return f"link {os.readlink(path)}"
    if not stat.S_ISREG(status.st_mode):
        return "not a file"
    data = read_small(path)
    return f"large {status.st_size} {status.st_mtime_ns}" if data is None else digest(data)


class OutputFolder:
    def __init__(self, root: Path, source: Path, force: bool, notes: list[str]) -> None:
        self.root, self._source, self._force, self._notes = root, source, force, notes
        self.manifest = Manifest(root)
        self.manifest.recover(lambda path: identity(os.path.join(root, path)))
        self._origin = Path(os.path.relpath(source, root)).as_posix() if source.anchor == root.anchor else str(source)
        self._safe_folders: set[str] = set()
        self._placed: set[str] = set()
        self._unedited: set[str] = set()

    def target(self, path: str) -> str:
        """Where the path is written, once its folder is known to lie inside the output."""
        target = os.path.join(self.root, path)
        if (folder := os.path.dirname(target)) not in self._safe_folders:
            real = Path(os.path.realpath(folder))
            if not real.is_relative_to(self.root):
                raise OSError(0, "a symlink on its path leads out of the output")
            if real.is_relative_to(self._source) and not self.root.is_relative_to(self._source):
                raise OSError(0, "it would land inside the source")
            os.makedirs(folder, exist_ok=True)
            self._safe_folders.add(folder)
        return target

    def is_up_to_date(self, path: str, inputs: str) -> bool:
        entry, target = self.manifest.entries.get(path, {}), f"{self.root}{os.sep}{path}"
        try:
            is_same = entry.get("inputs") == inputs and (
                entry.get("stamp") == stamp(target) or identity(target) == entry["written"]
            )
        except OSError:
            return False
        if is_same:
            self._placed.add(path)
        return is_same

    def note_inputs(self, path: str, inputs: str) -> Entry:
        """Record which inputs the file that was just written came from."""
        entry = self.manifest.entries[path]
        entry["inputs"] = inputs
        if path in self._unedited:
            entry["stamp"] = stamp(f"{self.root}{os.sep}{path}")
        return entry

    def put_bytes(self, path: str, data: bytes, mode: int | None, result: FileResult, mergeable: bool = True) -> None:
        name = digest(data)
        if mergeable and b"\0" not in data[:8000]:
            self.manifest.keep_base(data, name)
        self._put(path, name, lambda target: write_bytes(target, data, mode), result, data)
        target = os.path.join(self.root, path)
        if mode is not None and (os.lstat(target).st_mode ^ mode) & 0o111 and identity(target) == name:
            write_bytes(target, data, mode)

    def put_copy(self, path: str, source: str, result: FileResult) -> None:
        if not os.path.islink(source) and (data := read_small(source)) is not None:
            return self.put_bytes(path, data, stat.S_IMODE(os.stat(source).st_mode), result)

        def copy(target: str) -> None:
            with replacing(target) as partial:
                shutil.copy2(source, partial, follow_symlinks=False)

        return self._put(path, str(identity(source)), copy, result, None)

    def _put(self, path: str, new: str, write: Callable[[str], None], result: FileResult, data: bytes | None) -> None:
        self._placed.add(path)
        target = self.target(path)
        present, last = identity(target), self.manifest.entries.get(path, {}).get("written")
        entry = Entry(written=new, origin=self._origin)
        if present != new and (present is None or last not in (None, new) or self._force):
            self.manifest.announce(path, present, entry)
        if present in (new, None, last) or self._force:
            if present != new:
                write(target)
            self._unedited.add(path)
        elif last is None:
            message = "kept the file in the output, which paddleport did not write; --force overwrites it"
            return result.findings.append(Finding(path, 1, 1, NOT_WRITTEN, message))
        elif new == last:
            self._notes.append(f"Kept your edit of {path}")
            self._look_for_conflicts(path, target, result)
        elif self._merge(target, last, data):
            self._notes.append(f"Merged your edit of {path} with the change in its source")
            self._look_for_conflicts(path, target, result)
        else:
            message = (
                "conflict: your edit is kept, but the source changed too and they cannot be merged; --force overwrites"
            )
            return result.findings.append(Finding(path, 1, 1, CONFLICT, message))
        self.manifest.entries[path] = entry
        return None

    def _merge(self, target: str, last: str, data: bytes | None) -> bool:
        from .git import merge

        base, edited = self.manifest.base(last), self._edited(target)
        merged = None if base is None or edited is None or data is None else merge(edited, base, data)
        if merged is not None:
            write_bytes(target, merged, stat.S_IMODE(os.stat(target).st_mode))
        return merged is not None

    @staticmethod
    def _edited(target: str) -> bytes | None:
        return read_small(target) if os.path.isfile(target) and not os.path.islink(target) else None

    def _look_for_conflicts(self, path: str, target: str, result: FileResult) -> None:
        edited = self._edited(target) or b""
        result.findings[:] = [finding for finding in result.findings if finding.still_applies_to(edited)]
        for found in _CONFLICT_MARKER.finditer(edited):
            message = "conflict between your edit and the changed source; resolve the markers in the output"
            result.findings.append(Finding(path, edited.count(b"\n", 0, found.start()) + 1, 1, CONFLICT, message))

    def is_from_this_source(self, path: str) -> bool:
        return self.manifest.entries[path].get("origin") == self._origin

    def remove_stale(self, is_gone: Callable[[str], bool]) -> None:
        """Remove our own unedited files that this run did not produce, and whose source is gone."""
        runtime_folders: set[Path] = set()
        for path, entry in list(self.manifest.entries.items()):
            if path in self._placed or not is_gone(path):
                continue
            with contextlib.suppress(OSError):
                target = self.target(path)
                if identity(target) == entry["written"]:
                    os.unlink(target)
                    if path.startswith(f"{RUNTIME}/"):
                        runtime_folders.update(Path(path).parents[:-1])
                    elif not os.path.basename(path).startswith(("paddleport_", "_paddleport")):
                        self._notes.append(f"Removed {path}, whose source is gone")
                elif os.path.lexists(target):
                    self._notes.append(f"Kept your edit of {path}, whose source is gone")
                del self.manifest.entries[path]
        for folder in sorted(runtime_folders, reverse=True):
            self._remove_if_empty(self.root / folder)

    def _remove_if_empty(self, folder: Path) -> None:
        """Python would import an empty folder as a package. Compiled files do not count as content."""
        with contextlib.suppress(OSError):
            if os.listdir(folder) == ["__pycache__"]:
                shutil.rmtree(folder / "__pycache__")
            folder.rmdir()
            self._safe_folders.discard(str(folder))

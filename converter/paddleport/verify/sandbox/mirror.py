"""Where there is no overlay file system: a copy of each tree, with links in place of what is large.

`probe/writes.py` replaces a link by a copy before Python writes through it.
"""

from __future__ import annotations

import contextlib
import os
import shutil
from collections import deque
from collections.abc import Iterator, Sequence
from pathlib import Path

_LARGEST_FILE, _MOST_ENTRIES = 2**26, 1000
_BYTES_IN_ALL, _FILES_IN_ALL = 2**29, 20_000


def _is_bulky(folder: str) -> bool:
    try:
        names = os.listdir(folder)
    except OSError:
        return True
    return len(names) > _MOST_ENTRIES or os.path.basename(folder) == ".git" or "pyvenv.cfg" in names


class Mirror:
    def __init__(self, trees: Sequence[Path], scratch: Path) -> None:
        self.root, self._trees = scratch / "mirror", trees
        self._copied: dict[Path, int] = {}
        self._bytes = 0
        self._copy_trees()
        for tree in trees:
            self._link_surroundings(tree)

    def seen(self, path: Path) -> Path:
        """Where the program finds this path. The whole path is kept, so that `../data` still leads somewhere."""
        return self.root / path.relative_to(path.anchor)

    def _link_surroundings(self, tree: Path) -> None:
        for folder in tree.parents:
            with contextlib.suppress(OSError):  # it cannot be listed
                for name in set(os.listdir(folder)) - set(os.listdir(self.seen(folder))):
                    self.seen(folder / name).symlink_to(folder / name)

    def _copy_trees(self) -> None:
        """The top levels first, so that the limits are reached in data and not in code."""
        pending = deque(self._trees)
        while pending:
            folder = pending.popleft()
            self.seen(folder).mkdir(parents=True)
            for entry in list(os.scandir(folder)):
                path, has_room = Path(entry.path), len(self._copied) + len(pending) < _FILES_IN_ALL
                if entry.is_symlink():
                    self.seen(path).symlink_to(self._link_target(path))
                elif entry.is_dir() and has_room and not _is_bulky(entry.path):
                    pending.append(path)
                elif not (entry.is_file() and has_room and self._copy(path, entry.stat().st_size)):
                    self.seen(path).symlink_to(path)

    def _link_target(self, link: Path) -> Path:
        target = Path(os.path.realpath(link))
        return self.seen(target) if any(map(target.is_relative_to, self._trees)) else target

    def _copy(self, file: Path, size: int) -> bool:
        if size > _LARGEST_FILE or self._bytes + size > _BYTES_IN_ALL or not os.access(file, os.R_OK):
            return False
        self._bytes += size
        self._copied[file] = os.stat(shutil.copy2(file, self.seen(file))).st_mtime_ns
        return True

    def written(self) -> Iterator[tuple[Path, Path]]:
        for tree in self._trees:
            for folder, _, names in os.walk(self.seen(tree)):
                for file in (Path(folder, name) for name in names):
                    meant = tree / file.relative_to(self.seen(tree))
                    if self._copied.get(meant) != file.lstat().st_mtime_ns:
                        yield meant, file

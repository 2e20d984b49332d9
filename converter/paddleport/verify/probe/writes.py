"""Watching the files that Python writes: noting those outside both trees, and keeping a mirror's links safe."""

from __future__ import annotations

import errno
import os
import shutil
import sys
import threading
from collections.abc import Sequence
from typing import Any

from .journal import Journal

# For libraries that write from compiled code, where Python raises no audit event of its own.
NATIVE_WRITE = "paddleport.write"
_WRITING = os.O_WRONLY | os.O_RDWR | os.O_APPEND | os.O_CREAT | os.O_TRUNC
# Python's audit events, with the places of the paths among their arguments.
_CHANGE_CONTENT = dict.fromkeys(
    ("open", "os.truncate", "os.chmod", "os.chown", "os.utime", "sqlite3.connect", NATIVE_WRITE), (0,)
)
_CHANGE_NAME = {
    **dict.fromkeys(("os.remove", "os.rmdir", "os.mkdir", "shutil.rmtree"), (0,)),
    **dict.fromkeys(("os.link", "os.symlink"), (1,)),
    "os.rename": (0, 1),
}
_EVENTS = _CHANGE_CONTENT | _CHANGE_NAME
_NOT_FILES = ("/dev/", "/proc/", "/sys/")


def _is_within(path: str, folders: Sequence[str]) -> bool:
    return any((path + os.sep).startswith(os.path.join(folder, "")) for folder in folders)


class WriteWatcher:
    def __init__(self, trees: Sequence[str], mirror: str | None, scratch: str, journal: Journal) -> None:
        self._trees, self._mirror, self._scratch, self._journal = trees, mirror, scratch, journal
        self._noted: set[str] = set()
        self._busy = threading.local()
        self.saw_writes = False
        sys.addaudithook(self._audit)

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event not in _EVENTS or (event == "open" and not arguments[2] & _WRITING) or vars(self._busy):
            return
        # A name within a folder's descriptor, as `rmtree` gives, cannot be placed. Its own event came before.
        if event in ("os.remove", "os.rmdir") and arguments[1] not in (None, -1):
            return
        self._busy.flag = True
        try:
            for path in (arguments[place] for place in _EVENTS[event]):
                if isinstance(path, (str, bytes, os.PathLike)) and path != ":memory:":
                    self._before(event, os.path.abspath(os.fsdecode(path)), arguments)
        finally:
            del self._busy.flag

    def _before(self, event: str, path: str, arguments: tuple[Any, ...]) -> None:
        if "__pycache__" in path and not self._mirror:
            return
        if self._mirror:
            self._unlink_along(os.path.dirname(path))
            if event == "shutil.rmtree":
                self._unlink_below(path)
            elif event in _CHANGE_CONTENT or (event == "os.rmdir" and os.path.isdir(path)):
                keeps_content = event != NATIVE_WRITE and not (event == "open" and arguments[2] & os.O_TRUNC)
                self._unlink_along(path, keeps_content)
        folder, name = os.path.split(path)
        real = os.path.realpath(path) if event in _CHANGE_CONTENT else os.path.join(os.path.realpath(folder), name)
        if event in ("os.mkdir", "open") and os.path.isdir(real):  # `tempfile` opens its folder
            return
        if self._mirror and _is_within(real, self._trees):
            raise PermissionError(errno.EACCES, "verify keeps the project unchanged; write by a relative path", path)
        self.saw_writes = self.saw_writes or "__pycache__" not in real
        is_outside = not _is_within(real, [*self._trees, self._scratch, *_NOT_FILES]) and "__pycache__" not in real
        if is_outside and real not in self._noted:
            is_in_new_folder = os.path.dirname(real) in self._noted
            self._noted.add(real)
            self._journal.note("outside", [real, os.path.lexists(real) and not is_in_new_folder])

    def _unlink_along(self, path: str, keeps_content: bool = True) -> None:
        """Replace each link on the path that leads into a real tree: by a folder of links, or by a copy of the file."""
        assert self._mirror
        if not _is_within(path, [self._mirror]):
            return
        self._unlink_along(os.path.dirname(path))
        path = os.path.join(os.path.realpath(os.path.dirname(path)), os.path.basename(path))
        if not os.path.islink(path) or not _is_within(path, [self._mirror]):
            return
        target = os.path.join(os.path.dirname(path), os.readlink(path))
        if _is_within(target, [self._mirror]):
            self._unlink_along(target, keeps_content)
        elif _is_within(real := os.path.realpath(target), self._trees):
            os.unlink(path)
            if os.path.isdir(real):
                os.mkdir(path)
                for name in os.listdir(real):
                    os.symlink(os.path.join(real, name), os.path.join(path, name))
            elif keeps_content and os.path.exists(real):
                shutil.copy(real, path)
            else:
                open(path, "wb").close()

    def _unlink_below(self, folder: str) -> None:
        """`rmtree` refuses a link, and removes the links inside a folder without following them."""
        if os.path.isdir(folder):
            self._unlink_along(folder)

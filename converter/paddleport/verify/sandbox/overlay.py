"""Linux's overlay file system: one process and its children see a folder as usual, and their writes land elsewhere."""

from __future__ import annotations

import ctypes
import os
import re
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

_CLONE_NEWNS, _CLONE_NEWUSER = 0x20000, 0x10000000
_MS_REC, _MS_PRIVATE = 0x4000, 0x40000


def _call(name: str, *arguments: object) -> None:
    if getattr(ctypes.CDLL(None, use_errno=True), name)(*arguments):
        raise OSError(ctypes.get_errno(), f"{name} failed")


def _mount_points() -> Iterator[Path]:
    for line in Path("/proc/self/mountinfo").read_bytes().splitlines():
        yield Path(os.fsdecode(re.sub(rb"\\([0-7]{3})", lambda code: bytes([int(code[1], 8)]), line.split()[4])))


class Overlay:
    def __init__(self, trees: Sequence[Path], scratch: Path) -> None:
        # What is written in a tree lands in its upper folder.
        self._uppers = {tree: scratch / f"upper{number}" for number, tree in enumerate(trees)}

    @staticmethod
    def may_cover(trees: Sequence[Path]) -> bool:
        """An overlay would hide a disk that is mounted inside the tree."""
        if sys.platform != "linux" or any(tree in point.parents for point in _mount_points() for tree in trees):
            return False
        # In a user's own overlay, a file of another owner or group cannot be changed.
        owners = {(status.st_uid, status.st_gid) for tree in trees for status in map(os.lstat, (tree, *tree.iterdir()))}
        return not os.geteuid() or owners == {(os.geteuid(), os.getegid())}

    def enter(self) -> None:
        """Runs in the new process. The mounts are its own, and end with it."""
        user, group = os.geteuid(), os.getegid()
        _call("unshare", _CLONE_NEWNS | (_CLONE_NEWUSER if user else 0))
        if user:
            for name, text in (
                ("setgroups", "deny"),
                ("uid_map", f"{user} {user} 1"),
                ("gid_map", f"{group} {group} 1"),
            ):
                Path("/proc/self", name).write_text(text)
        _call("mount", None, b"/", None, ctypes.c_ulong(_MS_REC | _MS_PRIVATE), None)
        for tree, upper in self._uppers.items():
            folders = {"lowerdir": tree, "upperdir": upper, "workdir": upper.with_suffix(".work")}
            for name in ("upperdir", "workdir"):
                folders[name].mkdir()
            # By descriptor, because a comma or a colon in a path would be read as a separator.
            options = [f"{name}=/proc/self/fd/{os.open(path, os.O_RDONLY)}" for name, path in folders.items()]
            options.append("userxattr" if user else "redirect_dir=on,metacopy=off")
            _call("mount", b"overlay", bytes(tree), b"overlay", ctypes.c_ulong(0), ",".join(options).encode())

    def seen(self, path: Path) -> Path:
        return path

    def written(self) -> Iterator[tuple[Path, Path]]:
        """Each file that the program wrote: the path that it meant, and where the file is."""
        for tree, upper in self._uppers.items():
            for folder, _, names in os.walk(upper):
                yield from ((tree / Path(folder, name).relative_to(upper), Path(folder, name)) for name in names)

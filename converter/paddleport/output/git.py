"""The two things asked of git: merging, and whether a file could be recovered."""

from __future__ import annotations

import os
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path


def _git(folder: str | Path, *arguments: str) -> subprocess.CompletedProcess[bytes] | None:
    try:
        return subprocess.run(["git", "--literal-pathspecs", *arguments], cwd=folder, capture_output=True)
    except FileNotFoundError:
        return None


def merge(edited: bytes, base: bytes, new: bytes) -> bytes | None:
    """Both sets of changes, with conflict markers where they collide. None for binary data, or without git."""
    with tempfile.TemporaryDirectory() as folder:
        versions = {"your edit": edited, "last conversion": base, "new conversion": new}
        for name, data in versions.items():
            Path(folder, name).write_bytes(data)
        run = _git(folder, "merge-file", "--stdout", *versions)
    return run.stdout if run and 0 <= run.returncode < 128 else None


def unrecoverable(root: Path, paths: Sequence[str]) -> list[str]:
    """The files whose present content is not in git's index."""
    lost = []
    for start in range(0, len(paths), 100):
        batch = paths[start : start + 100]
        staged, hashed = _git(root, "ls-files", "--stage", "-z", "--", *batch), _git(root, "hash-object", "--", *batch)
        if not staged or not hashed or staged.returncode or hashed.returncode:
            return list(paths)
        rows = (row.split(b"\t", 1) for row in staged.stdout.split(b"\0") if row)
        known = {(os.fsdecode(path), details.split()[1]) for details, path in rows}
        lost += [path for path, blob in zip(batch, hashed.stdout.split()) if (path, blob) not in known]
    return lost

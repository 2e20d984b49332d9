"""Starting a process behind an overlay or a mirror, and collecting what it wrote."""

from __future__ import annotations

import contextlib
import os
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

from ...errors import CannotStart
from .mirror import Mirror
from .overlay import Overlay

Process = subprocess.Popen[bytes]
_CACHES = {"__pycache__", ".pytest_cache", ".hypothesis"}


def temporary_parent(trees: Sequence[Path]) -> Path:
    """A folder for temporary files that lies in none of the trees."""
    for folder in map(Path, (tempfile.gettempdir(), "/var/tmp")):
        if os.access(folder, os.W_OK) and not any(map(folder.resolve().is_relative_to, trees)):
            return folder.resolve()
    raise CannotStart("the folder for temporary files lies inside the project; set TMPDIR to another")


@contextlib.contextmanager
def scratch_folder(trees: Sequence[Path]) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(dir=temporary_parent(trees), ignore_cleanup_errors=True) as folder:
        yield Path(folder)


class Sandbox:
    def __init__(self, trees: Sequence[Path], scratch: Path, replaced: Mapping[Path, Path | None]) -> None:
        """At each path of `replaced` the program finds that other file, or nothing."""
        self.trees, self.scratch, self._replaced = list(trees), scratch, replaced
        self._outermost = [tree for tree in dict.fromkeys(trees) if set(tree.parents).isdisjoint(trees)]
        self._layer: Overlay | Mirror = Overlay(self._outermost, scratch)

    def seen(self, path: Path) -> Path:
        return self._layer.seen(path)

    def names_of(self, tree: Path) -> list[str]:
        """The tree's path as the program sees it, and as it is."""
        return [str(self.seen(tree)), str(tree)]

    @property
    def mirror(self) -> str | None:
        return str(self._layer.root) if isinstance(self._layer, Mirror) else None

    def start(self, folder: Path, launch: Callable[..., Process]) -> Process:
        """`launch` takes options of `Popen`."""
        if isinstance(overlay := self._layer, Overlay) and overlay.may_cover(self._outermost):

            def enter() -> None:
                overlay.enter()
                self._replace_files()
                os.chdir(folder)

            with contextlib.suppress(subprocess.SubprocessError):  # containers often forbid mounting
                return launch(preexec_fn=enter)
        self._layer = Mirror(self._outermost, self.scratch)
        self._replace_files()
        return launch(cwd=self.seen(folder))

    def _replace_files(self) -> None:
        for path, other in self._replaced.items():
            self._make_folder(path.parent)
            if self.seen(path).parent.resolve() == self.seen(path.parent):  # not behind a link of the user's
                self.seen(path).unlink(missing_ok=True)
                if other:
                    self.seen(path).symlink_to(self.seen(other))

    def _make_folder(self, folder: Path) -> None:
        """A mirror's link to a real folder becomes a folder of links."""
        if folder not in self._outermost:
            self._make_folder(folder.parent)
        seen = self.seen(folder)
        if seen.parent.resolve() != self.seen(folder.parent):
            return
        if seen.is_symlink() and not folder.is_symlink():
            seen.unlink()
            seen.mkdir()
            for name in os.listdir(folder):
                (seen / name).symlink_to(folder / name)
        elif not os.path.lexists(seen):
            seen.mkdir()

    def written(self) -> dict[str, Path]:
        """The files that the program left, by their path in the innermost tree."""
        found = {}
        for meant, file in self._layer.written():
            if file.is_file() and not file.is_symlink() and _CACHES.isdisjoint(meant.parts):
                tree = max(filter(meant.is_relative_to, self.trees), key=lambda each: len(each.parts))
                found[meant.relative_to(tree).as_posix()] = file
        return dict(sorted(found.items()))

    def keep(self, files: Mapping[str, Path], name: str) -> Path | None:
        """Move the files to a folder that outlives the run."""
        if not files:
            return None
        folder = Path(tempfile.mkdtemp(prefix=f"paddleport-{name}-", dir=temporary_parent(self.trees)))
        for path, file in files.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.move(file, folder / path)
        return folder

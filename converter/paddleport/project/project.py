"""A project: its files, its settings and what its modules import from each other."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from paddleport_mappings.libraries import RUNTIME

from ..errors import CannotStart
from ..source import ProjectIndex
from ..source.project import NativeContext
from .discovery import Tree, is_package, is_project_root, project_root
from .facts import Facts
from .installed import needs_torch
from .settings import Options, load_settings

if TYPE_CHECKING:
    from paddleport_mappings.native.traits import Traits

    from .libraries import Library

_SHEBANG = re.compile(rb"#!.*\b(python|uv run)")


StrPath = str | os.PathLike[str]

_CONFIGURATION, _LARGEST_CONFIGURATION = (".yaml", ".yml", ".json", ".toml", ".ini", ".cfg", ".sh"), 100_000


def _exact(path: str) -> None:
    return None


class Project:
    def __init__(
        self, root: Path, tree: Tree, chosen: Sequence[str], options: Options, facts: Facts | None = None
    ) -> None:
        """`chosen` are the files and folders to convert, relative to the root; the rest is context."""
        self.root, self.tree = root, tree
        self.settings = load_settings(root, options)
        self.facts = facts or (Facts.read(root) if self.settings.native else Facts())
        self.converted_libraries: list[Library] = []
        own_files = set(tree.files)
        if self.settings.with_packages:
            from .libraries import add_libraries

            code = [path for path in tree.files if path.lower().endswith((".py", ".ipynb"))]
            self.converted_libraries = add_libraries(tree, self.settings.with_packages, code)
        self.libraries = [library.name for library in self.converted_libraries]
        self.library_files = tree.files.keys() - own_files
        self._chosen_files, self._chosen_folders = set(chosen), tuple(f"{c}/" if c != "." else "" for c in chosen)
        self.paths = [path for path in tree.files if self.is_chosen(path) or path in self.library_files]

    @classmethod
    def at(cls, folder: Path, options: Options, output: Path | None = None, facts: Facts | None = None) -> Project:
        """The folder as a whole project, without an output that lies inside it."""
        tree = Tree()
        tree.add(folder, enter=lambda path: path != str(output))
        return cls(folder, tree, ["."], options, facts)

    @classmethod
    def around(cls, paths: Sequence[Path], options: Options, facts: Facts | None = None) -> Project:
        """These files and folders, seen within the project that holds them."""
        root = project_root(Path(os.path.commonpath([path if path.is_dir() else path.parent for path in paths])))
        tree, whole = Tree(), is_project_root(root)
        # A loose script may lie in a home folder, which must not be searched.
        tree.add(root, enter=lambda path: whole or is_package(path))
        chosen = {path.relative_to(root).as_posix(): path for path in paths}
        chosen = {relative: path for relative, path in chosen.items() if RUNTIME not in relative.split("/")}
        for relative, path in chosen.items():
            if path.is_file():
                tree.files[relative] = str(path)
            elif not whole or relative not in (".", *tree.folders):
                tree.add(path, "" if relative == "." else f"{relative}/")
        return cls(root, tree, list(chosen), options, facts)

    def is_chosen(self, path: str) -> bool:
        return path in self._chosen_files or path.startswith(self._chosen_folders)

    def library_of(self, path: str) -> str:
        """The converted library that a file belongs to, or "" for the project's own."""
        name = path.partition("/")[0].removesuffix(".py")
        return name if name in self.libraries else ""

    @cached_property
    def excluded(self) -> set[str]:
        if not self.settings.exclude:
            return set()
        import pathspec

        try:
            return set(map(str, pathspec.GitIgnoreSpec.from_lines(self.settings.exclude).match_files(self.tree.files)))
        except ValueError as error:
            raise CannotStart(f"exclude: {error}") from None

    @cached_property
    def python_files(self) -> set[str]:
        return {
            path
            for path in self.tree.files
            if path.lower().endswith((".py", ".pyi", ".pyw"))
            or ("." not in path.rpartition("/")[2] and _SHEBANG.match(self._read(path, 200)))
        }

    @cached_property
    def index(self) -> ProjectIndex:
        return ProjectIndex(
            sorted(self.python_files),
            self._text,
            package=self.root.name if is_package(self.root) else "",
            keep_imports=self.settings.keep_imports,
            needs_torch=needs_torch,
            native=self._native_context if self.traits else _exact,
        )

    @property
    def native_notes(self) -> list[str]:
        if not self.settings.native or self.traits:
            return []
        from paddleport_mappings.native.traits import EVERYTHING

        return [f"The output is exact, not native, because of {dict(self.found_traits.runtime_families)[EVERYTHING]}"]

    @property
    def library_notes(self) -> list[str]:
        return [
            f"Left out modules of {name} that are compiled against torch, so importing them fails: "
            + ", ".join(compiled[:3])
            + f" and {len(compiled) - 3} more" * (len(compiled) > 3)
            for name, _, compiled in self.converted_libraries
            if compiled
        ]

    def _native_context(self, path: str) -> NativeContext | None:
        return self.traits and NativeContext(self.traits, self.facts.files.get(path, {}))

    @cached_property
    def source(self) -> bytes:
        """All of its own code."""
        notebooks = (path for path in self.tree.files if path.endswith(".ipynb"))
        paths = sorted(path for path in (*self.python_files, *notebooks) if "paddleport" not in path.rpartition("/")[2])
        return b"\n".join(map(self._read, paths))

    def configuration(self) -> bytes:
        """The settings files and shell scripts beside its code."""
        paths = (path for path in self.tree.files if path.endswith(_CONFIGURATION))
        texts = (self._read(path, _LARGEST_CONFIGURATION) for path in paths)
        return b"\n".join(each for each in texts if len(each) < _LARGEST_CONFIGURATION)

    @cached_property
    def found_traits(self) -> Traits:
        from paddleport_mappings.native import traits

        found = traits.traits_of(self.source, bool(self.facts.files), self.configuration)
        families = dict(found.runtime_families)
        families |= {family: f"what `verify` found: {text}" for family, text in self.facts.runtime_families.items()}
        if self.libraries:
            families[traits.EVERYTHING] = "a library that is converted along with it"
        return found._replace(runtime_families=tuple(sorted(families.items())))

    @cached_property
    def traits(self) -> Traits | None:
        """None for exact output, also where native output was asked for and nothing native holds."""
        if not self.settings.native:
            return None
        from paddleport_mappings.native.traits import EVERYTHING

        return None if EVERYTHING in dict(self.found_traits.runtime_families) else self.found_traits

    def _text(self, path: str) -> str:
        return self._read(path).decode("utf-8-sig", "replace")

    def _read(self, path: str, size: int = -1) -> bytes:
        try:
            with open(self.tree.files[path], "rb") as file:
                return file.read(size)
        except OSError:  # reported when the file itself is converted
            return b""


def existing(path: str | os.PathLike[str]) -> Path:
    if not os.path.isfile(path) and not os.path.isdir(path):
        raise CannotStart(f"{path}: no such file or folder")
    return Path(path).resolve()

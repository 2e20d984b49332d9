"""Running a program with the project's own files instrumented."""

from __future__ import annotations

import ast
import hashlib
import importlib.machinery
import os
import runpy
import sys
import types
from collections.abc import Callable
from typing import Any

from .instrumenting import instrument
from .statements import Statement, statements

_NOT_THE_PROJECTS = {
    "paddleport_rt",
    "paddleport_rt.py",
    "paddleport_helpers.py",
    "_paddleport.py",
    "site-packages",
    "dist-packages",
}


def source_digest(source: bytes) -> str:
    """The same for a checkout with other line ends."""
    return hashlib.sha256(b"\n".join(source.splitlines())).hexdigest()


class ProjectFiles:
    def __init__(self, *roots: str) -> None:
        """A project that runs in a mirror has two roots."""
        self._roots = [os.path.join(os.path.realpath(root), "") for root in roots]
        self._statements: dict[str, list[Statement]] = {}
        # The path within the project of each file that was loaded, by the name that its frames show.
        self.loaded: dict[str, str] = {}
        self.digests: dict[str, str] = {}
        self.instrument: Callable[[ast.Module, str], None] = instrument
        # Called before a file that may import the runtime.
        self.before_runtime: Callable[[], None] = lambda: None

    def relative(self, path: str) -> str | None:
        real = os.path.realpath(path)
        root = next(filter(real.startswith, self._roots), None)
        if path.startswith("<") or root is None:
            return None
        parts = real[len(root) :].split(os.sep)
        return "/".join(parts) if _NOT_THE_PROJECTS.isdisjoint(parts) else None

    def _compile(self, path: str, relative: str) -> types.CodeType:
        with open(path, "rb") as file:
            source = file.read()
        tree = ast.parse(source, path)
        self.loaded[path], self.digests[relative] = relative, source_digest(source)
        if b"paddleport_rt" in source:
            self.before_runtime()
        self.instrument(tree, relative)
        return compile(tree, path, "exec", dont_inherit=True)

    def statements(self, relative: str) -> list[Statement]:
        if relative not in self._statements:
            with open(self._roots[0] + relative, "rb") as file:
                self._statements[relative] = statements(ast.parse(file.read()))
        return self._statements[relative]

    def install(self) -> None:
        usual = importlib.machinery.SourceFileLoader.get_code

        def get_code(loader: Any, name: str) -> Any:
            relative = self.relative(loader.path)
            return self._compile(loader.path, relative) if relative else usual(loader, name)

        importlib.machinery.SourceFileLoader.get_code = get_code  # type: ignore[method-assign,assignment]

    def run(self, command: list[str]) -> None:
        """As `python COMMAND` would."""
        if command[0] == "-m":
            sys.argv = command[1:]
            runpy.run_module(command[1], run_name="__main__", alter_sys=True)
        else:
            sys.argv, path = command, os.path.abspath(command[0])
            main = sys.modules["__main__"] = types.ModuleType("__main__")
            main.__file__ = path
            exec(self._compile(path, str(self.relative(path))), vars(main))

    def current_line(self) -> tuple[str, int] | None:
        frame: types.FrameType | None = sys._getframe(1)
        while frame and frame.f_code.co_filename not in self.loaded:
            frame = frame.f_back
        return (self.loaded[frame.f_code.co_filename], frame.f_lineno) if frame else None

"""Verifying one call of a function or a module."""

from __future__ import annotations

import os
import pickle
import shutil
import sys
from pathlib import Path
from typing import Any

from ..api import convert
from ..project.project import Project
from .api import verify
from .describing import describe
from .outcome import Verification

_SCRIPT = "paddleport_call.py"
_PROGRAM = """\
import sys

import torch

sys.path[:0] = sys.argv[2:]
target, args, kwargs = torch.load(sys.argv[1], weights_only=False)
for given in (*args, *kwargs.values()):
    seen = given
result = target(*args, **kwargs)
outputs = result.values() if isinstance(result, dict) else result if isinstance(result, (tuple, list)) else [result]
outputs = [output for output in outputs if torch.is_tensor(output) and output.requires_grad]
if outputs:
    torch.autograd.backward(outputs, [torch.randn_like(output) for output in outputs])
"""


class ConvertedProject:
    """A copy of a project's Python files and its conversion, made once for a test session."""

    def __init__(self, root: Path, scratch: Path, engine: str | None = None) -> None:
        self._root, self._scratch, self._engine = root.resolve(), scratch, engine
        # Those that have run a call.
        self.engines: set[str] = set()
        project = Project.at(self._root, {})
        for path in project.python_files | (project.tree.files.keys() & {"pyproject.toml"}):
            (scratch / "source" / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(project.tree.files[path], scratch / "source" / path)
        (scratch / "source" / _SCRIPT).write_text(_PROGRAM)
        convert(scratch / "source", scratch / "output")

    def assert_converts(self, target: Any, /, *args: Any, **kwargs: Any) -> Verification:
        __tracebackhide__ = True
        import torch

        call = self._scratch / "call.pt"
        try:
            torch.save((target, args, kwargs), call)
        except (pickle.PicklingError, AttributeError) as error:
            raise TypeError(
                f"assert_converts needs functions and classes defined at a module's top level: {error}"
            ) from None
        folders = [Path(folder).resolve() for folder in sys.path]
        inside = [os.path.relpath(folder, self._root) for folder in folders if folder.is_relative_to(self._root)]
        verification = verify(
            self._scratch / "source", self._scratch / "output", [_SCRIPT, str(call), *inside], engine=self._engine
        )
        self.engines.add(verification.engine)
        if not verification.ok:
            raise AssertionError(
                "\n".join(describe(verification)).replace(str(self._scratch / "source"), str(self._root))
            )
        return verification

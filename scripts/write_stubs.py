"""Write the stubs from which editors and mypy learn the runtime's registered names. It needs only Paddle."""

from __future__ import annotations

import inspect
import pkgutil
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import paddleport_rt as rt
from paddleport_rt import _functions
from paddleport_rt._core.registry import FUNCTIONS, INTERNAL_FORMS, METHODS
from paddleport_rt._lazy_names import LAZY_NAMES

FOLDER = Path(rt.__file__).parent
HEADER = "# Written by scripts/write_stubs.py.\n# ruff: noqa\n# fmt: off\nfrom typing import Any\n\n"


def _definitions() -> dict[int, tuple[str, str]]:
    """The module and name at which the source defines each function or class."""
    found = {}
    for module in [each for name, each in sys.modules.items() if name.startswith(f"{rt.__name__}.")]:
        source = inspect.getsource(module)
        for name, value in vars(module).items():
            if f"\ndef {name}(" in source or f"\nclass {name}(" in source or f"\nclass {name}:" in source:
                found[id(value)] = module.__name__.removeprefix(rt.__name__), name
    return found


def _parameters(function: Any) -> inspect.Signature:
    signature = inspect.signature(function)
    untyped = (
        each.replace(annotation=Any, default=each.empty if each.default is each.empty else ...)
        for each in signature.parameters.values()
    )
    parameters = list(untyped)
    # A wrapper adds keywords of its own, such as `out=` and `device=`.
    if hasattr(function, "__wrapped__") and not any(each.kind is each.VAR_KEYWORD for each in parameters):
        parameters.append(inspect.Parameter("options", inspect.Parameter.VAR_KEYWORD, annotation=Any))
    return signature.replace(parameters=parameters, return_annotation=Any)


def _lines(names: dict[str, Any]) -> Iterator[str]:
    definitions = _definitions()
    for name, value in sorted(names.items()):
        module, defined_as = definitions.get(id(value), ("", ""))
        if defined_as == name:
            yield f"from {module} import {name} as {name}"
        elif defined_as:
            yield f"from {module} import {defined_as} as _as_{name}; {name} = _as_{name}"
        elif inspect.isfunction(value):
            yield f"def {name}{_parameters(value)}: ...".replace("Ellipsis", "...")
        else:
            yield f"{name}: Any"


def stubs() -> dict[str, str]:
    functions = FUNCTIONS | INTERNAL_FORMS  # those are the ones that the source defines
    methods = {name: functions[name] if each is FUNCTIONS.get(name) else each for name, each in METHODS.items()}
    early = {name: value for name, value in vars(_functions).items() if functions.get(name, ...) is value}
    late = {name: getattr(rt, name) for name in (*rt.__all__, *FUNCTIONS, *LAZY_NAMES) if name not in early}
    modules = [each.name for each in pkgutil.iter_modules(rt.__path__) if not each.name.startswith("_")]
    top_level = [
        "from ._functions import *",
        *_lines(late),
        *(f"from . import {name} as {name}" for name in modules if name not in {*early, *late}),
    ]
    listed = {"__init__.pyi": top_level, "_functions.pyi": _lines(early), "method.pyi": _lines(methods)}
    return {file_name: HEADER + "\n".join(lines) + "\n" for file_name, lines in listed.items()}


if __name__ == "__main__":
    folder = Path(sys.argv[1]) if sys.argv[1:] else FOLDER
    for file_name, text in stubs().items():
        (folder / file_name).write_text(text, encoding="utf-8")

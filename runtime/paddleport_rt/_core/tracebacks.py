"""Ends the traceback of an uncaught error with the torch call that raised it, and the program's line that made it.

Only the traceback is read, after the program has failed, so this costs nothing before and changes no result.
"""

from __future__ import annotations

import inspect
import linecache
import sys
import traceback
from collections.abc import Iterator
from types import FrameType, FunctionType, TracebackType
from typing import Any

import paddle

_RUNTIME = __name__.removesuffix("._core.tracebacks")


def _is_within(module: str, package: str) -> bool:
    return f"{module}.".startswith(f"{package}.")


def _public_objects() -> Iterator[tuple[str, Any]]:
    """Under torch's names. The shortest comes first, as `torch.nn.Linear` before `torch.nn.modules.Linear`."""
    for module in sorted((name for name in list(sys.modules) if _is_within(name, _RUNTIME)), key=len):
        path = f"torch{module.removeprefix(_RUNTIME)}"
        path = path.replace("torch.method", "torch.Tensor").replace("torch.vision", "torchvision")
        names = vars(sys.modules[module]) if "._" not in path else {}
        members = [(name, names[name]) for name in names.get("__all__", list(names)) if name in names]
        members.sort(key=lambda member: inspect.isfunction(member[1]) and member[1].__name__ != member[0])
        yield from ((f"{path}.{name}", value) for name, value in members if not name.startswith("_"))
    yield from ((f"torch.Tensor.{name}", value) for name, value in vars(paddle.Tensor).items())


def _is_running(value: Any, frame: FrameType) -> bool:
    """Whether the frame is a call of this function, or of a method of this class."""
    variables = frame.f_locals
    if type(value) is not FunctionType:
        return "self" in variables and type(variables["self"]) is value and _is_within(value.__module__, _RUNTIME)
    if value.__code__ is not frame.f_code:
        return False
    # Decorated functions share their wrapper's code, and differ in what it closes over.
    cells = zip(value.__code__.co_freevars, value.__closure__ or ())
    return all(cell.cell_contents is variables[name] for name, cell in cells if name in variables)


def _torch_name(frames: list[FrameType]) -> str:
    """Of the outermost call. In a container of layers, it is that of the layer that failed."""
    public = list(_public_objects())
    calls = [next(((name, value) for name, value in public if _is_running(value, frame)), None) for frame in frames]
    names = [name for name, _ in filter(None, calls)]
    layers = [name for name, value in filter(None, calls) if isinstance(value, type) and name.startswith("torch.nn.")]
    return next(iter(layers[-1:] or names), "")


def _failed_call(trace: TracebackType | None) -> str:
    inside: list[FrameType] = []
    for frame, line in reversed(list(traceback.walk_tb(trace))):
        module = str(frame.f_globals.get("__name__"))
        if _is_within(module, _RUNTIME):
            inside.insert(0, frame)
        elif module.partition(".")[0] not in {"paddle", *sys.stdlib_module_names}:
            path, name = frame.f_code.co_filename, _torch_name(inside)
            return name and f"  In {name}, called at {path}:{line}\n    {linecache.getline(path, line).strip()}\n"
    return ""


def _report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    call = _failed_call(trace) if isinstance(error, Exception) and sys.stderr else ""
    if not call:
        return sys.__excepthook__(kind, error, trace)
    lines = traceback.format_exception(kind, error, trace)
    lines.insert(-len(traceback.format_exception_only(kind, error)), call)
    sys.stderr.writelines(lines)


def name_failed_calls() -> None:
    """A program or a debugger that reports errors in its own way keeps doing so."""
    if sys.excepthook is sys.__excepthook__:
        sys.excepthook = _report

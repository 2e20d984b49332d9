"""`torch.jit`. Scripted code runs as ordinary Python, with the same results."""

from typing import Final

from .._core.submodules import lazy_submodules
from .._future import Future
from ..nn.modules.module.members import SCRIPTED_METHODS
from ._modules import Attribute, ScriptModule
from ._script import (
    Error,
    ScriptFunction,
    _overload,
    _overload_method,
    _script_if_tracing,
    annotate,
    export,
    fork,
    freeze,
    ignore,
    interface,
    is_scripting,
    is_tracing,
    isinstance,
    optimize_for_inference,
    optimized_execution,
    script,
    script_if_tracing,
    script_method,
    unused,
    wait,
)
from ._serialization import load, save
from ._trace import TracedModule, TracerWarning, trace, trace_module

SCRIPTED_METHODS["save"] = save

__all__ = [
    "Attribute",
    "Error",
    "Final",
    "Future",
    "ScriptFunction",
    "ScriptModule",
    "TracedModule",
    "TracerWarning",
    "_overload",
    "_overload_method",
    "_script_if_tracing",
    "annotate",
    "export",
    "fork",
    "freeze",
    "ignore",
    "interface",
    "is_scripting",
    "is_tracing",
    "isinstance",
    "load",
    "optimize_for_inference",
    "optimized_execution",
    "save",
    "script",
    "script_if_tracing",
    "script_method",
    "trace",
    "trace_module",
    "unused",
    "wait",
]
__getattr__ = lazy_submodules(__name__)

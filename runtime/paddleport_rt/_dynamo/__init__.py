"""`torch._dynamo`: hints to a compiler that never runs."""

from .._core.submodules import lazy_submodules
from ..compiler import CompilerOptions, allow_in_graph, assume_constant_result, disable, is_compiling, reset
from .eval_frame import OptimizedModule

__all__ = [
    "OptimizedModule",
    "allow_in_graph",
    "assume_constant_result",
    "config",
    "disable",
    "graph_break",
    "is_compiling",
    "mark_dynamic",
    "mark_static",
    "mark_static_address",
    "maybe_mark_dynamic",
    "reset",
]
__getattr__ = lazy_submodules(__name__)

config = CompilerOptions()
graph_break = mark_dynamic = mark_static = mark_static_address = maybe_mark_dynamic = reset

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
    "is_dynamo_supported",
    "list_backends",
    "mark_dynamic",
    "mark_static",
    "mark_static_address",
    "maybe_mark_dynamic",
    "reset",
]
__getattr__ = lazy_submodules(__name__)


def is_dynamo_supported() -> bool:
    return True


def list_backends(exclude_tags: object = ("debug", "experimental")) -> list[str]:
    """The backends that torch lists. `compile` takes any of them, and runs the code as it is written."""
    return ["cudagraphs", "inductor", "openxla", "tvm"]


config = CompilerOptions()
graph_break = mark_dynamic = mark_static = mark_static_address = maybe_mark_dynamic = reset

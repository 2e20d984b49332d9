"""Under `create_graph`, Paddle's gradients of complex products and functions lack a conjugate, so such a pass stops."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any

from .._core.dtypes import COMPLEX, Tensor, kind
from .._core.errors import UnsupportedError
from .._core.kernels import tensors_in
from .._core.nodes import graph_nodes

# Beginnings of node names. A real result reaches complex numbers through one of the first group.
_BRIDGES = ("Real", "Imag", "AsReal", "AsComplex", "Complex", "Angle", "Abs", "Conj", "GradNodePyLayer")
_SAFE = (
    *("Real", "Imag", "AsReal", "AsComplex", "Complex", "Conj", "GradNode", "Cast", "Assign", "Add", "Subtract"),
    *("Scale", "Sum", "Mean", "Reshape", "View", "Flatten", "Transpose", "Squeeze", "Unsqueeze", "Expand", "Slice"),
    *("StridedSlice", "SetValue", "Concat", "Stack", "Split", "Where", "Roll", "Flip", "Pad", "Gather", "IndexSelect"),
)


def watch(outputs: Sequence[Tensor], backward_pass: Any) -> list[Any]:
    """Check each node that could be wrong, and return the handles of those checks."""

    def check(name: str, produced: Any, received: Any) -> Any:
        if any(tensor._is_initialized() and kind(tensor.dtype) == COMPLEX for tensor in tensors_in(produced)):
            why = f"Paddle's {name} is wrong for complex numbers; compute with real and imaginary parts"
            backward_pass.error = UnsupportedError(f"create_graph=True: {why}")
        return produced

    named = [(node.name(), node) for node in graph_nodes(outputs)]
    if not any(name.startswith(_BRIDGES) for name, _ in named) and all(kind(each.dtype) != COMPLEX for each in outputs):
        return []
    return [node._register_post_hook(partial(check, name)) for name, node in named if not name.startswith(_SAFE)]

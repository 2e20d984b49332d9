"""The errors of Paddle's engine, in torch's terms."""

from __future__ import annotations

import re
from collections.abc import Sequence

from .._core.dtypes import Tensor
from .._core.errors import refuse
from .._core.nodes import graph_nodes, nodes_from
from .._core.passes import current_pass

_SAVING_NOTHING = (
    *("AddGrad", "Subtract", "SumGrad", "MeanGrad", "Concat", "Stack", "Reshape", "View", "Transpose", "Slice"),
    *("Assign", "Cast", "Expand", "Squeeze", "Unsqueeze", "Split", "Roll", "Flip", "Tile", "Pad", "Tril", "Diagonal"),
    "GradNodeAccumulation",
)
SECOND_PASS = (
    "cannot run backward through the graph a second time; give the first pass retain_graph=True. Paddle frees every "
    "operation, even one that torch could pass through again"
)


def _is_reusable_in_torch(node_name: str, outputs: Sequence[Tensor]) -> bool:
    """Whether torch could pass through this node again: nothing between it and the leaves saves a tensor."""
    for node in graph_nodes(outputs):
        if node.name() == node_name and all(each.name().startswith(_SAVING_NOTHING) for each in nodes_from([node])):
            return True
    return False


def explain(error: Exception, outputs: Sequence[Tensor]) -> None:
    """Raise what torch raises, or say what Paddle lacks."""
    text = str(error)
    if "calculate backward twice" in text or "retain_graph=True" in text:
        if (spent := re.search(r"(\w+)GradNode", text)) and _is_reusable_in_torch(spent[0], outputs):
            refuse(
                "backward through the graph a second time",
                f"torch can pass through {spent[1].lower()} again, but Paddle frees every operation. Compute that "
                "tensor anew for each pass, or give the first one retain_graph=True",
            )
        raise RuntimeError(SECOND_PASS) from None
    if "modified by an inplace operation" in text:
        raise RuntimeError(
            "a tensor that backward needs was modified by an inplace operation. Paddle "
            "saves some tensors that torch does not; write to a clone(), or after the backward pass"
        ) from error
    if missing := re.search(r"(\w+)\) of kernel `(\w+)` is not registered", text):
        why = f"Paddle has no {missing[1]} kernel for {missing[2]} on this device; use float32, or torch.autocast"
        refuse("torch.Tensor.backward", why)
    if current_pass().create_graph and "size = 0," in text:
        refuse("create_graph=True", "Paddle cannot record the gradient of a tensor with no elements; skip empty ones")
    if "doesn't have any grad op" in text:
        name = text.partition("The Op ")[2].split()[0]
        refuse("create_graph=True", f"Paddle cannot differentiate its kernel {name}")

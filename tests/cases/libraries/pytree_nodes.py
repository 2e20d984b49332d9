"""Libraries walk trees with torch's own table of nodes."""
from safetensors.torch import storage_ptr, storage_size
import torch
from torch.utils._pytree import SUPPORTED_NODES, LeafSpec, TreeSpec, _get_node_type, tree_unflatten


def spec_of(tree):
    kind = _get_node_type(tree)
    if kind not in SUPPORTED_NODES:
        return LeafSpec()
    children, context = SUPPORTED_NODES[kind].flatten_fn(tree)
    return TreeSpec(kind, context, [spec_of(child) for child in children])


x = torch.ones(4)
result = [tree_unflatten([1, 2, 3], spec_of({"a": [x, x], "b": x})), storage_ptr(x[1:]) == storage_ptr(x), storage_size(x[1:])]

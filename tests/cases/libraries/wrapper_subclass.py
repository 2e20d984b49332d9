"""As PyG's EdgeIndex: a wrapper keeps its class through the aten operators that it handles."""
import copy

import torch
from torch.utils._pytree import tree_map_only

aten = torch.ops.aten
KEPT = {aten.clone.default, aten.slice.Tensor, aten._to_copy.default, aten.add.Tensor, aten.cat.default, aten.index.Tensor}


class Edges(torch.Tensor):
    def __new__(cls, data):
        edges = torch.Tensor._make_wrapper_subclass(cls, size=data.size(), dtype=data.dtype, device=data.device)
        edges._data = data
        return edges

    __torch_function__ = torch._C._disabled_torch_function_impl

    @classmethod
    def __torch_dispatch__(cls, func, types, args=(), kwargs=None):
        result = func(*tree_map_only(Edges, lambda each: each._data, args), **(kwargs or {}))
        return Edges(result) if func in KEPT else result


edges = Edges(torch.tensor([[0, 1, 2], [1, 2, 0]]))
made = [
    edges.clone(), edges[:, 1:], edges[0], edges[..., torch.tensor([True, False, True])], edges + 1, edges * 2, edges.int(),
    edges.long(), torch.cat([edges, edges], 1), edges.narrow(1, 0, 2), edges.max(), torch.arange(3.0)[edges], edges.flip(0),
    torch.zeros(3).index_add_(0, edges[1], torch.ones(3)), copy.copy(edges),
]
result = [
    [(type(each).__name__, getattr(each, "_data", each)) for each in made],
    tuple(edges.shape), edges.size(1), edges.device.type, edges.is_meta, edges.numel(), edges.dtype,
]

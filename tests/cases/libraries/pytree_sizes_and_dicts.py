from collections import defaultdict

import torch
from torch.utils._pytree import LeafSpec, tree_leaves, tree_map, tree_structure

result = [
    tree_leaves([torch.ones(2, 3).shape, torch.Size([4])]),
    dict(tree_map(lambda a, b: a - b, defaultdict(int, a=2, b=1), {"b": 5, "a": 1})),
]

spec, same, other = map(tree_structure, ({"a": [1, 2], "b": 3}, {"a": [4, 5], "b": 6}, {"a": [1, 2], "c": 3}))
result += [spec.num_children, spec.num_nodes, len({spec, same, other}), spec.child(1) == LeafSpec()]
result += [[isinstance(each, LeafSpec) for each in spec.children()]]

from collections import defaultdict

import torch
from torch.utils._pytree import tree_leaves, tree_map

result = [
    tree_leaves([torch.ones(2, 3).shape, torch.Size([4])]),
    dict(tree_map(lambda a, b: a - b, defaultdict(int, a=2, b=1), {"b": 5, "a": 1})),
]

"""Each reshape of each kind of view shares memory exactly where torch's does."""
import itertools

import numpy as np
import torch

VIEWS = {
    "dense": lambda b: b,
    "permuted": lambda b: b.permute(2, 0, 1),
    "one row": lambda b: b[:1, 1:2],
    "transposed size 1": lambda b: b[0, :1].t(),
    "column": lambda b: b[0, :, 2],
    "element": lambda b: b[1, 1, 1],
    "expanded": lambda b: b[:, :1].expand(2, 3, 4),
    "row of expanded": lambda b: b[0].expand(2, 3, 4)[1],
    "expanded by nothing": lambda b: b.expand(1, 2, 3, 4),
    "transposed, then expanded": lambda b: b.transpose(0, 1).expand(1, 3, 2, 4),
    "expanded element": lambda b: b[0, 0, 1].expand(3),
}
RESHAPES = {
    "contiguous": lambda v: v.contiguous(),
    "flatten": lambda v: v.flatten(),
    "torch.flatten": torch.flatten,
    "ravel": torch.ravel,
    "reshape": lambda v: v.reshape(1, -1),
}
BASES = {
    "tensor": lambda: torch.arange(24.0).view(2, 3, 4).clone(),
    "array": lambda: torch.from_numpy(np.arange(24.0).reshape(2, 3, 4)),
}

result = {}
for names in itertools.product(BASES, VIEWS, RESHAPES):
    base = BASES[names[0]]()
    view = VIEWS[names[1]](base)
    reshaped = RESHAPES[names[2]](view)
    base.mul_(2)
    result[names] = [reshaped.clone()]
    if not (names[1] == "expanded element" and names[2] not in ("contiguous", "ravel")):  # its elements overlap
        reshaped.add_(100)
        result[names] += [base, view]

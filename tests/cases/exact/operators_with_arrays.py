"""NumPy decides the dtype where a tensor meets an array."""
import numpy as np
import torch

result = []
for own in (torch.int64, torch.uint8, torch.float32):
    for other in ("int64", "float32", "float64"):
        x, a = torch.tensor([1, 5]).to(own), np.array([2, 3], other)
        result += [x + a, x - a, x * a, x / a, x // a, x % a, x**a, x @ a, x == a]
        y = z = x.clone()
        y += a
        result += [y, z]


import numpy as np
import torch
import torch.nn.functional as F

rng = np.random.default_rng(0)
result = [torch.linalg.matrix_power(torch.tensor([[1, 1], [1, 0]]), 85)]
for dtype, bound in ((np.int32, 10**4), (np.int32, 2**31), (np.int64, 10**6), (np.int64, 10**9), (np.int64, 2**63)):
    a, b = (torch.from_numpy(rng.integers(-bound, bound, shape, dtype)) for shape in ((2, 3, 4), (4, 3)))
    result += [a @ b, a[0, 0] @ b, torch.dot(a[0, 0], a[1, 1]), torch.einsum("bij,bkj->bik", a, a), F.linear(a, a[0])]
small = torch.from_numpy(rng.integers(-(2**15), 2**15, (3, 3), np.int16))
result.append(small @ small)

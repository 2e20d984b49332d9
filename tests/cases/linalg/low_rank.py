import numpy as np
import torch

rng = np.random.default_rng(0)
result = []
for rows, columns in ((30, 8), (8, 30)):
    a = torch.tensor(rng.normal(size=(2, rows, 3)) @ rng.normal(size=(3, columns)))
    for u, s, v in (torch.svd_lowrank(a, q=3), torch.pca_lowrank(a, q=3)):
        result += [s, (u * s.unsqueeze(-2)) @ v.mT]
    result += [torch.linalg.matrix_rank(a), torch.linalg.lstsq(a, a[..., :2] + 1, driver="gelsd").solution]

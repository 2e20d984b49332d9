import torch
from torch import linalg


def gradient(function, values):
    x = torch.tensor(values, requires_grad=True)
    y = function(x)
    y.sum().backward()
    return y, x.grad


rows = [[0.0, 0, 0], [0, -2, 2], [1, 2, 3]]
identity = [[1.0, 0], [0, 1]]
result = [gradient(lambda x: x.norm(p, dim=1), rows) for p in (0.5, 1, 1.5, 2, 3, float("inf"))]
result += [gradient(lambda x: torch.cdist(x, x, p), rows) for p in (1, 2, 3)]
result += [
    gradient(lambda x: torch.cdist(x, x, compute_mode="use_mm_for_euclid_dist"), rows),
    gradient(lambda x: torch.dist(x, x.detach()), rows),
    gradient(lambda x: x.renorm(2, 0, 3.0), rows),
    [gradient(lambda x: torch.imag((x * (1 + 2j) + 1).renorm(p, 0, 3.0)), rows) for p in (1, 2, 3)],
    gradient(linalg.det, rows),
    gradient(linalg.det, [[1.0, 2], [2, 4]]),
    gradient(linalg.eigvalsh, identity),
    gradient(lambda x: linalg.svd(x).S, identity),
    gradient(linalg.pinv, identity),
    linalg.vector_norm(torch.tensor([[1.0, float("nan"), 3], [1, float("inf"), 0]]), float("inf"), dim=1),
    torch.full((4,), 300.0).half().norm(),
    linalg.slogdet(torch.eye(200) * 100),
]

"""Second derivatives by each operand alone, the others being constant. Some of Paddle's kernels drop these."""
import numpy as np
import torch
import torch.nn.functional as F

numbers = np.random.default_rng(0)


def positive(*shape):
    return torch.tensor(numbers.uniform(0.2, 0.9, shape))


rows, pair = torch.tensor([2, 0, 2]), [(3, 4), (3, 4)]
channels = [(3, 4, 2, 2), (4,), (4,)]
operations = {
    **{name: (getattr(torch, name), pair) for name in "add sub mul div pow atan2 maximum minimum hypot logaddexp".split()},
    **{name: (getattr(F, name), pair) for name in "mse_loss l1_loss smooth_l1_loss cosine_similarity cross_entropy".split()},
    "operators": (lambda a, b, c, d: (a * b - c) / d + a**b, [(3, 4), (4,), (3, 1), ()]),
    "logits": (F.binary_cross_entropy_with_logits, pair),
    "matmul": (lambda a, b: a @ b, [(2, 3, 4), (4, 2)]),
    "matrix by vector": (lambda a, b: a @ b, [(3, 4), (4,)]),
    "vector by matrix": (lambda a, b: a @ b, [(3,), (3, 4)]),
    "dot": (torch.dot, [(4,), (4,)]),
    "bmm": (torch.bmm, [(2, 3, 4), (2, 4, 2)]),
    "addmm": (torch.addmm, [(2,), (3, 4), (4, 2)]),
    "einsum": (lambda a, b: torch.einsum("bij,bkj->bik", a, b), [(2, 3, 4), (2, 2, 4)]),
    "solve": (torch.linalg.solve, [(3, 3), (3, 2)]),
    "linear": (F.linear, [(2, 3, 4), (2, 4), (2,)]),
    "cat": (lambda a, b: torch.cat([a, b], 1), pair),
    "stack": (lambda a, b: torch.stack([a, b], 1), pair),
    "where": (lambda a, b: torch.where(a > b, a, b), pair),
    "lerp": (torch.lerp, [(3, 4)] * 3),
    "index_add": (lambda a, b: a.index_add(0, rows, b), pair),
    "index_put": (lambda a, b: a.index_put((rows[:2],), b[:2]), pair),
    "scatter_add": (lambda a, b: a.scatter_add(0, rows[:, None].expand(3, 4), b), pair),
    "embedding": (lambda table: F.embedding(rows, table), [(3, 4)]),
    "prelu": (lambda x, slope: F.prelu(x - 0.5, slope), [(3, 4), (4,)]),
    "layer_norm": (lambda x, w, b: F.layer_norm(x, (4,), w, b), [(3, 4), (4,), (4,)]),
    "rms_norm": (lambda x, w: F.rms_norm(x, (4,), w), [(3, 4), (4,)]),
    "group_norm": (lambda x, w, b: F.group_norm(x, 2, w, b), channels),
    "instance_norm": (lambda x, w, b: F.instance_norm(x, None, None, w, b), channels),
    "batch_norm": (lambda x, w, b: F.batch_norm(x, None, None, w, b, True), channels),
    "frozen norm": (lambda x, w, b: F.batch_norm(x, positive(4), positive(4), w, b), channels),
}
result = {}
for name, (operation, shapes) in operations.items():
    for varied in range(len(shapes)):
        operands = [positive(*shape).requires_grad_(n == varied) for n, shape in enumerate(shapes)]
        leaf = operands[varied]
        (gradient,) = torch.autograd.grad(operation(*operands).sin().sum(), leaf, create_graph=True)
        result[f"{name} {varied}"] = torch.autograd.grad(gradient, leaf, positive(*leaf.shape))

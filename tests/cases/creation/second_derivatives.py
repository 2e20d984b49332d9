"""Joining, rearranging, gathering and sorting can be differentiated twice."""

import torch

index = torch.tensor([[2, 0, 2], [1, 1, 0], [0, 2, 1]])
mask = index > 0
OPERATIONS = {
    "cat": lambda x: torch.cat([x, x[:0], x * x]),
    "stack": lambda x: torch.stack([x, x * x], -1),
    "roll": lambda x: torch.roll(x, (1, 2), (0, 1)),
    "flip": lambda x: torch.rot90(x),
    "tile": lambda x: torch.tile(x, (2, 1, 2)),
    "repeat_interleave": lambda x: torch.repeat_interleave(x, index[0], 1),
    "tril": lambda x: torch.tril(x, -1),
    "diag": lambda x: torch.diag_embed(torch.diag(x), 1),
    "gather": lambda x: torch.gather(x, 1, index),
    "index_select": lambda x: torch.index_select(x, 1, index[0]),
    "index_add": lambda x: torch.index_add(x, 0, index[0], x * x, alpha=2),
    "index_add into zeros": lambda x: torch.index_add(torch.zeros_like(x), 1, index[0], x),
    "index_add of a constant": lambda x: torch.index_add(x, 1, index[0], torch.ones_like(x)),
    "scatter": lambda x: torch.scatter(x, 1, index, x * x),
    "scatter_add": lambda x: torch.scatter_add(x, 0, index, x * x),
    "amax": lambda x: torch.scatter_reduce(x, 0, index, x * x, "amax"),
    "mean": lambda x: torch.scatter_reduce(x, 0, index, x * x, "mean", include_self=False),
    "index_fill": lambda x: torch.index_fill(x, 0, index[0], x.sum()),
    "masked_select": lambda x: torch.masked_select(x, mask),
    "masked_scatter": lambda x: torch.masked_scatter(x, mask, x * x),
    "sort": lambda x: torch.sort(x, 0).values,
    "topk": lambda x: torch.topk(x, 2).values,
    "median": lambda x: torch.median(x),
    "quantile": lambda x: torch.quantile(x, 0.3, 1),
}
result = {}
for name, operation in OPERATIONS.items():
    x = torch.sin(torch.arange(1.0, 10.0, dtype=torch.float64)).reshape(3, 3).requires_grad_()
    y = operation(x)
    weights = torch.arange(1, y.numel() + 1, dtype=y.dtype).reshape(y.shape)
    (first,) = torch.autograd.grad((y * y * y * weights).sum(), x, create_graph=True)
    result[name] = [first, torch.autograd.grad((first * first).sum(), x)]

MOVES = OPERATIONS | {"index_add": lambda z: torch.index_add(z, 0, index[0], z)}
for name in ("roll", "index_add", "gather"):
    z = (torch.arange(9.0).reshape(3, 3) * (0.1 + 0.2j) - 0.3j).requires_grad_()
    seed = (z.detach() + 1).requires_grad_()
    (first,) = torch.autograd.grad(MOVES[name](z), z, seed, create_graph=True)
    result[f"complex {name}"] = [first, torch.autograd.grad(first, seed, z.detach())]

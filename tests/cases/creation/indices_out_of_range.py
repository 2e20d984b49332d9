"""An index out of range raises torch's error in every gather and scatter."""

import torch

x, v = torch.ones(3, 3), torch.ones(3)
CALLS = {
    "gather": lambda i: v.gather(0, i),
    "torch.gather": lambda i: torch.gather(v, 0, i),
    "take": lambda i: v.take(i),
    "put": lambda i: v.put(i, v[:1] * 2),
    "index_select rows": lambda i: x.index_select(0, i),
    "index_select columns": lambda i: torch.index_select(x, 1, i),
    "index_copy": lambda i: x.index_copy(0, i, x[:1]),
    "index_fill": lambda i: x.index_fill(0, i, 2),
    "index_reduce": lambda i: v.index_reduce(0, i, v[:1], "prod"),
    "scatter": lambda i: v.scatter(0, i, 2),
    "scatter_": lambda i: v.clone().scatter_(0, i, v),
    "scatter_add": lambda i: v.scatter_add(0, i, v),
    "scatter_reduce": lambda i: v.scatter_reduce(0, i, v, "amax"),
    "from nothing": lambda i: torch.gather(v[:0], 0, i),
}
result = {}
for name, call in CALLS.items():
    for place in (3, -1, -4, 10**9):
        try:
            result[f"{name} {place}"] = call(torch.tensor([place]))
        except (IndexError, RuntimeError) as error:
            result[f"{name} {place}"] = type(error).__name__

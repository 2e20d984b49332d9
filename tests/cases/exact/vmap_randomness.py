"""`vmap` refuses, shares or repeats draws as `randomness` says, and refuses a batched result that has no dimension."""

import torch
import torch.nn.functional as F
from torch.func import hessian, jacfwd, vmap

x, fixed = torch.ones(3, 40), torch.full([40], 0.5)
rows = torch.arange(12.0).view(3, 4) / 12
own = torch.Generator().manual_seed(1)


def outcome(call):
    try:
        return call()
    except (RuntimeError, ValueError) as error:
        return "RuntimeError" if isinstance(error, RuntimeError) else "ValueError"


def is_shared(values):
    return torch.equal(values[0], values[1])


draws = {
    "rand": lambda v: v + torch.rand(40),
    "two draws": lambda v: torch.rand(40) - torch.rand(40),
    "written to": lambda v: torch.rand(40).add_(1),
    "generator": lambda v: torch.randn(40, generator=own),
    "like": torch.randn_like,
    "in place": lambda v: v.clone().normal_(),
    "dropout": F.dropout,
    "no dropout": lambda v: F.dropout(v, training=False),
    "fixed odds": lambda v: torch.bernoulli(fixed),
}
result = {
    (name, randomness): outcome(lambda: is_shared(vmap(draw, randomness=randomness)(x)))
    for name, draw in draws.items()
    for randomness in ("error", "same", "different")
}
result["distinct"] = bool(vmap(draws["two draws"], randomness="same")(x).any())
result["batched odds"] = outcome(lambda: vmap(torch.bernoulli, randomness="same")(rows))
for outer, inner in (("same", "different"), ("different", "same"), ("error", "different")):
    nested = vmap(vmap(lambda v: torch.rand(()), randomness=inner), randomness=outer)
    result[outer, inner, "nested"] = outcome(lambda: [is_shared(drawn := nested(x)), is_shared(drawn.T)])
result["afterwards"] = torch.rand(2).shape
result["jacfwd"] = outcome(lambda: jacfwd(F.dropout)(fixed)), outcome(lambda: hessian(lambda v: F.dropout(v).sum())(fixed))
result["jacfwd same"] = jacfwd(F.dropout, randomness="same")(fixed).shape

result["batched"] = outcome(lambda: vmap(lambda v: v * 2, out_dims=None)(rows))
result["not batched"] = vmap(lambda v, w: (v, w.log(), 3), (0, None), (0, None, None))(rows, rows - 0.5)
result["number"] = outcome(lambda: vmap(lambda v: (v, 3))(rows))
result["equal in all"] = [outcome(lambda: vmap(f, out_dims=None)(x)) for f in (torch.zeros_like, lambda v: v.sum() * 0)]
result["lends its shape"] = vmap(lambda v: fixed[:1].type_as(v).expand_as(v) * len(v), out_dims=None)(x)

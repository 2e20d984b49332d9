"""Ties, NaN and infinities in sorting, searching and counting."""

import numpy as np
import torch

nan, inf = float("nan"), float("inf")
odd = torch.tensor([[1, nan, 0, inf, 1, nan, -inf, 3], [2, 2, 1, 1, inf, inf, -inf, 0]])
tied = torch.tensor(np.random.default_rng(0).integers(0, 4, (3, 50)))
result = {}
for name, x in {"odd": odd, "tied": tied, "bytes": tied.byte(), "half": tied.half(), "columns": tied.t()}.items():
    result[name] = [
        [torch.sort(x, descending=down, stable=stable) for down in (False, True) for stable in (False, True)],
        [torch.topk(x, 3, largest=largest) for largest in (False, True)],
        [x.median(1), x.nanmedian(1, keepdim=True), x.median(), x.nanmedian(), x.kthvalue(2).values],
        [x[1].unique(return_inverse=True, return_counts=True), x[0].unique(), x[0].unique_consecutive()],
        x[1:].mode(),
    ]
edges = torch.tensor([-inf, 0, 1, 1, inf])
result["search"] = [torch.bucketize(odd, edges, right=right) for right in (False, True)]
result["isin"] = [torch.isin(odd, odd[0]), torch.isin(odd, torch.tensor([nan, 1])), torch.isin(tied, 2, invert=True)]
result["quantile"] = [torch.quantile(odd, 0.4, 1), torch.nanquantile(odd, torch.tensor([0.3, 0.5]), 1)]
result["counts"] = [torch.histc(odd, 3, 0, 3), torch.bincount(tied[0].byte(), minlength=6), tied.unique(dim=1)]
result["scatter"] = [
    torch.scatter_reduce(odd.flip(0), 1, tied[:2, :8], odd, how, include_self=own)
    for how in ("amax", "amin", "sum", "prod")
    for own in (False, True)
]
result["empty"] = [torch.sort(odd[:0]), torch.topk(odd, 0), odd[:0].median(), odd[:0].median(1), odd[:0].unique()]

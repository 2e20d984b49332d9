"""A sparse gradient reaches its optimizer on a card, and through the replicas of DataParallel."""

import warnings

import torch
from torch import nn

warnings.simplefilter("ignore")
device = "cuda" if torch.cuda.is_available() else "cpu"
result = []
for kind, options in (("SparseAdam", {}), ("Adagrad", {}), ("SGD", {}), ("SGD", {"momentum": 0.5})):
    layer = nn.Embedding.from_pretrained(torch.linspace(-1, 1, 12).view(6, 2), False, 0, sparse=True).to(device)
    optimizer = getattr(torch.optim, kind)(layer.parameters(), lr=0.1, **options)
    for model, ids in ((layer, [0, 1, 1, 4]), (nn.DataParallel(layer), [3, 1, 0, 3])):
        optimizer.zero_grad()
        model(torch.tensor(ids, device=device)).square().sum().backward()
        optimizer.step()
        result += [layer.weight.grad.coalesce().indices(), layer.weight.clone()]

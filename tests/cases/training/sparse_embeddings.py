"""`SparseAdam` moves the rows that were looked up, even those whose gradient is zero, and no others."""
import copy

import torch
from torch import nn

table = torch.linspace(-1, 1, 12).view(6, 2)
words = nn.Embedding.from_pretrained(table.clone(), freeze=False, padding_idx=0, sparse=True)
bags = nn.EmbeddingBag.from_pretrained(table.clone(), freeze=False, sparse=True)
optimizer = torch.optim.SparseAdam([words.weight, bags.weight], lr=0.1)
for step, ids in enumerate(([1, 2, 2], [0, 1, 3], [4, 4, 5], [0, 0, 0])):
    ids = torch.tensor(ids)
    optimizer.zero_grad(set_to_none=step % 2 == 0)
    words(torch.tensor([5]))  # never differentiated
    ((words(ids) * (ids != step)[:, None]).square().sum() + words(ids[2:]).sum() + bags(ids[None]).square().sum()).backward()
    optimizer.step()
    optimizer.load_state_dict(copy.deepcopy(optimizer.state_dict()))
result = words.weight, bags.weight, optimizer.state_dict()["state"]

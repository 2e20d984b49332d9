import torch

x, p = torch.ones(3), torch.nn.Parameter(torch.ones(3))
x.inner, x.max, p.norm = 3, "a", [1]
result = [x.inner, x.max, p.norm, torch.max(x), p.max(0)[0]]

import torch

x = torch.full((500_000, 2), 0.1)
result = [torch.sum(x, 0), torch.mean(x, 0), torch.mean(x), torch.cumsum(x, 0)[-1], torch.var(x, 0)]

import torch

x = torch.tensor([float("-inf"), -1e4, -80.0, 0.0]).repeat(8)
result = [x.exp().log(), torch.count_nonzero(torch.exp(x.double())), torch.logsumexp(x.reshape(8, 4), 0)]

import torch

x = torch.tensor([0.0, 1e-20, -1e-30])
result = [torch.eq(x, 0), x.ne(0), torch.equal(x, x * 2), torch.xlogy(x, 0.0), torch.heaviside(x, x + 5)]

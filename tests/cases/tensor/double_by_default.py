import torch

torch.set_default_dtype(torch.float64)
n = torch.arange(1, 4)
result = [n / 3, 1 / n, n * 0.1, 0.1 - n, n**0.5, (n > 1) * 0.1, n / n, n.log(), n.sin(), n + 1, n * n.float(), n * 1j]

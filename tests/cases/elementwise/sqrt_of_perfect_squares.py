import torch

roots = torch.arange(4096.0)
many = roots.repeat(4)
result = [
    torch.equal((roots * roots).sqrt(), roots),
    torch.equal(torch.sqrt(many * many), many),
    torch.full((16,), float("inf")).sqrt(),
    torch.full((5000,), float("inf")).sqrt().min(),
]

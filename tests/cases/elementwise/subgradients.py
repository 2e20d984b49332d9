import torch

functions = [
    torch.relu,
    torch.abs,
    torch.amax,
    torch.prod,
    lambda x: torch.max(x, 0).values,
    lambda x: torch.clamp(x, 0, 2),
    lambda x: torch.maximum(x, torch.zeros(4)),
    lambda x: torch.cumprod(x, 0),
    lambda x: torch.std(x[2:]),
    lambda x: torch.atan2(x, x * x),
    lambda x: torch.pow(x, x),
]
result = []
for function in functions:
    x = torch.tensor([1.0, 0.0, 2.0, 2.0], requires_grad=True)
    result.append(torch.autograd.grad(function(x).sum(), x)[0])

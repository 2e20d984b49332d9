import torch

functions = [torch.tan, torch.log1p, torch.erfc, torch.lgamma, torch.floor, torch.sqrt, torch.var, torch.prod]
functions += [lambda x, f=f: f(x * 200, 0) for f in (torch.softmax, torch.log_softmax, torch.logsumexp, torch.cumprod)]
functions += [lambda x, f=f: f(x, torch.flip(x, [0])) for f in (torch.pow, torch.atan2, torch.hypot, torch.logaddexp)]
result = []
for function in functions:
    x = torch.tensor([0.2, 0.7, 0.71], dtype=torch.float64, requires_grad=True)
    (first,) = torch.autograd.grad(function(x).square().sum(), x, create_graph=True)
    result.append(torch.autograd.grad((first * x).sum(), x)[0])

import math

import torch

target = torch.tensor([1.0, math.nan, math.inf, -2.0, -math.inf, 0.5])
known = target.isfinite()
result = []
for magnitude in (torch.abs, abs, lambda gap: gap.abs(), lambda gap: gap.half().abs().float()):
    guess = torch.full((6,), 0.5, requires_grad=True)
    magnitude(guess - target)[known].mean().backward()
    result += [guess.grad, torch.autograd.grad(magnitude(guess - target).sum(), guess)]

nan, ones = torch.full((2, 2), math.nan), torch.ones(2, 2)
result += [torch.addmm(ones, nan, ones, alpha=0), torch.addmv(ones[0], nan, ones[0], alpha=0)]

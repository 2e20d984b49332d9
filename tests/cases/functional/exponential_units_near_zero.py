"""elu and its kin keep their relative precision near 0, and their slope far below it."""
import torch
import torch.nn.functional as F

result = []
for unit in (F.elu, F.selu, F.celu, lambda x: F.elu(x, 0.5), lambda x: F.celu(x, 2.0), lambda x: F.celu(x, -3.0)):
    small = torch.tensor([-1e-12, -1e-8, -1e-6, -1e-4, 1e-8])
    x = torch.tensor([-20.0, -1.0, 0.0, 1.0, 200.0], requires_grad=True)
    unit(x).sum().backward()
    result += [unit(small) / small, x.grad.log(), unit(torch.tensor([-torch.inf, torch.inf, torch.nan]))]

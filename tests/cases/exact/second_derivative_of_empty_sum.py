"""A sum that broadcasts to no elements."""

import torch
from torch.autograd import grad

result = []
for function in (lambda x, z: z + x * z, lambda x, z: x / z - z, lambda x, z: torch.add(z.log(), x / z)):
    x, y = torch.ones(0, requires_grad=True), torch.ones(1, requires_grad=True)
    slopes = grad(function(x, y + y).square().sum(), [x, y], create_graph=True)
    sum((each * each).sum() for each in slopes).backward()
    result += [slopes, x.grad, y.grad]

"""Second derivatives through single elements, as in a hand-written Lagrangian."""
import torch

result = []
for shape, index in (([3], 0), ([3], -1), ([1], 0), ([2, 3], (1, -1)), ([2, 3], (0, ..., 1)), ([1, 1], (0, 0))):
    x = torch.arange(1.0, 1 + torch.Size(shape).numel()).view(shape).requires_grad_()
    (slope,) = torch.autograd.grad(x[index] ** 3, x, create_graph=True)
    slope.sum().backward()
    result.append([slope, x.grad])

x = torch.tensor([1.0, 2.0], requires_grad=True)
for function in (lambda v: v[0] ** 2 * v[1], lambda v: sum(a**3 for a in v), lambda v: v.unbind()[0] ** 3, lambda v: v.select(0, 1) ** 3):
    result.append(torch.autograd.functional.hessian(function, x))

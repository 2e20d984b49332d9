import torch

x = torch.tensor([1.0, 2.0], requires_grad=True)
small = x[x < 0].square()
small += x[x < 0]
y = x.pow(3)
y[x < 0] = small
(first,) = torch.autograd.grad(y.sum(), x, create_graph=True)
result = torch.autograd.grad(first.square().sum(), x)

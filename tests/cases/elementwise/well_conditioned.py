# op_db's samples for these need a loose tolerance; here they meet the usual one.
import torch

result = []
for dtype in (torch.float32, torch.float64, torch.complex64):
    x = torch.tensor([[0.5, -1.0, 2.0, 0.1], [1.5, 0.3, -0.7, 1.0]], dtype=dtype, requires_grad=True)
    weights = torch.tensor([1.0, 0.5, 2.0, 0.25], requires_grad=True)
    values = [torch.cov(x, fweights=torch.tensor([1, 2, 1, 3]), aweights=weights), torch.logcumsumexp(x, 1)]
    result += [values, torch.autograd.grad(sum(torch.sum(torch.abs(each)) for each in values), [x, weights])]

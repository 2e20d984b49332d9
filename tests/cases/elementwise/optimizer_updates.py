import torch

weight = torch.tensor([[-1.0, 0.5, 0.0], [0.2, 0.6, 1.0]], requires_grad=True)
grad = torch.arange(1.0, 7.0).reshape(2, 3)
average, squares = torch.zeros(2, 3), torch.zeros(2, 3)
with torch.no_grad():
    average.lerp_(grad, 0.1)
    squares.mul_(0.99).addcmul_(grad, grad, value=0.01)
    weight.addcdiv_(average, squares.sqrt().add_(1e-8), value=-0.1)
    weight[1].sub_(grad[0], alpha=0.5).div_(3)
    weight[:, 1].add_(-0.5, grad[:, 0])
    torch._foreach_add_([average, squares], [grad, grad], alpha=2)
    torch._foreach_addcmul_([average, squares], [grad, grad], [grad, grad], [0.5, 2.0])
    torch._foreach_mul_([average, squares], [2, 0.5])
norms = torch._foreach_norm([average, squares])
result = [weight, weight.requires_grad, average, squares, norms, torch._foreach_maximum([weight], 0.0)]

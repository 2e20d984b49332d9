import torch
import torch.autograd.forward_ad as fw

weight = torch.arange(6.0).view(2, 3).div(5).requires_grad_()
with fw.dual_level():
    x, y = fw.make_dual(torch.ones(3), torch.arange(3.0)), fw.make_dual(torch.ones(2), torch.tensor([1.0, -1.0]))
    primal, tangent = fw.unpack_dual(torch.tanh(weight @ x) * y)
    constant = fw.unpack_dual(weight * 2).tangent
tangent.sum().backward()
result = primal, tangent, constant, weight.grad, fw.unpack_dual(x).tangent

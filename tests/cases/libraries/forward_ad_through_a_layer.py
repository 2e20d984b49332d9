import torch
import torch.autograd.forward_ad as fw

weight = torch.arange(6.0).view(2, 3).div(5).requires_grad_()
with fw.dual_level():
    x, y = fw.make_dual(torch.ones(3), torch.arange(3.0)), fw.make_dual(torch.ones(2), torch.tensor([1.0, -1.0]))
    primal, tangent = fw.unpack_dual(torch.tanh(weight @ x) * y)
    constant = fw.unpack_dual(weight * 2).tangent
tangent.sum().backward()
result = primal, tangent, constant, weight.grad, fw.unpack_dual(x).tangent


class Rounded(torch.autograd.Function):
    """Its two rules disagree on purpose."""

    @staticmethod
    def forward(x, scale):
        return (x * scale).round()

    @staticmethod
    def setup_context(ctx, inputs, output):
        ctx.save_for_forward(inputs[1])

    @staticmethod
    def backward(ctx, gradient):
        return gradient, None

    @staticmethod
    def jvp(ctx, tangent, _):
        return tangent * ctx.saved_tensors[0] * ctx.saved_for_forward[0]


ones, scale = torch.ones(2), torch.tensor([3.0, 5.0])
with fw.dual_level():
    result += (fw.unpack_dual(Rounded.apply(fw.make_dual(ones, ones * 2), scale).square()).tangent,)
result += torch.func.jvp(lambda x: Rounded.apply(x, scale), (ones,), (ones,))
result += torch.autograd.functional.jvp(lambda x: Rounded.apply(x, scale), ones, ones)

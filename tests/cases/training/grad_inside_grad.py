"""An implicit layer differentiates a recomputation in its backward, and is itself under autograd.grad."""
import torch


class Recomputed(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x, weight):
        ctx.save_for_backward(x, weight)
        return torch.tanh(x @ weight)

    @staticmethod
    def backward(ctx, gradient):
        x, _ = ctx.saved_tensors
        with torch.enable_grad():
            x = x.detach().requires_grad_()
            return torch.autograd.grad(torch.tanh(x @ weight), (x, weight), gradient)


weight = torch.nn.Parameter(torch.arange(9.0).view(3, 3) / 20)
x = torch.tensor([[0.1, -0.2, 0.3]], requires_grad=True)
(weight * 2).sum().backward()
loss = (Recomputed.apply(Recomputed.apply(x * 2, weight), weight) ** 2).sum() + weight.sum()
result = [torch.autograd.grad(loss, (x, weight)), weight.grad, x.grad]
result.append(torch.autograd.functional.jacobian(lambda v: Recomputed.apply(v, weight), x))

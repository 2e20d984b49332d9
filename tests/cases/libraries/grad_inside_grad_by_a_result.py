"""A backward differentiates by a tensor that is no leaf, while an outer `grad` runs."""
import torch


class Scaled(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x, scale):
        ctx.save_for_backward(x, scale)
        return (x * scale).sin()

    @staticmethod
    def backward(ctx, gradient):
        x, scale = ctx.saved_tensors
        with torch.enable_grad():
            again = (x.detach() * scale).sin()
        return None, *torch.autograd.grad(again, scale, gradient, retain_graph=True)


weight = torch.tensor([0.5, 2.0], requires_grad=True)
scale = weight.square()
result = torch.autograd.grad(Scaled.apply(torch.ones(2), scale).sum() + scale.sum(), weight), weight.grad

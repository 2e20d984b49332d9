"""autograd.Function in both styles, under backward, grad and double backward."""
import torch
from torch.autograd import Function, grad, gradcheck, gradgradcheck
from torch.autograd.function import once_differentiable


def leaf(dtype=torch.float32):
    return torch.tensor([0.5, -1.0, 2.0], dtype=dtype, requires_grad=True)


class Exp(Function):
    @staticmethod
    def forward(ctx, a, b, scale):
        out = torch.exp(a * b * scale)
        order = out.argsort()
        ctx.scale = scale
        ctx.save_for_backward(a, b, out, None)
        ctx.mark_non_differentiable(order)
        return out, "label", order, a * 2

    @staticmethod
    def backward(ctx, g, label, order, twice):
        a, b, out, nothing = ctx.saved_tensors
        needs.append(ctx.needs_input_grad)
        return g * out * b * ctx.scale + twice * 2, g * out * a * ctx.scale, None


class Reverse(Function):
    @staticmethod
    def forward(x, weight=2.0):
        return x.view_as(x)

    @staticmethod
    def setup_context(ctx, inputs, output):
        ctx.weight = inputs[1]

    @staticmethod
    @once_differentiable
    def backward(ctx, g):
        return -g * ctx.weight, None


class DoubleInPlace(Function):
    @staticmethod
    def forward(ctx, x, ignored):
        ctx.mark_dirty(x)
        return x.mul_(2)

    @staticmethod
    def backward(ctx, g):
        return g * 2, None


class Inner(Function):
    """Differentiates inside its own backward, as reversible layers and adjoint solvers do."""

    @staticmethod
    def forward(ctx, x):
        ctx.save_for_backward(x)
        return x.sin()

    @staticmethod
    def backward(ctx, g):
        with torch.enable_grad():
            x = ctx.saved_tensors[0].detach().requires_grad_()
            return grad(x.sin(), x, g)


class Wrong(Function):
    @staticmethod
    def forward(ctx, x):
        return x * 2

    @staticmethod
    def backward(ctx, g):
        return g


needs, result = [], {}
a, b = leaf(), torch.tensor(0.7, requires_grad=True)
out, label, order, twice = Exp.apply(a * 1, b, 0.3)
(first,) = grad(out.sum(), a, create_graph=True)
(first * twice).sum().backward()
result["exp"] = [out, label, order, order.requires_grad, first, a.grad, b.grad]
Exp.apply(leaf(), torch.ones(3), 1.0)[0].sum().backward()
result["needs"] = list(needs)

x = leaf()
(Reverse.apply(x) * x + Inner.apply(x)).sum().backward()
result["reverse"] = x.grad

x, ignored = leaf(), leaf()
y = x + 1
same = DoubleInPlace.apply(y, ignored)
(y * y).sum().backward()
result["dirty"] = [same is y, y, x.grad, ignored.grad]

doubles = (leaf(torch.float64), leaf(torch.float64))
result["checks"] = [
    gradcheck(lambda a, b: Exp.apply(a, b, 0.3)[0], doubles),
    gradgradcheck(lambda a, b: Exp.apply(a, b, 0.3)[0], doubles),
    gradcheck(Wrong.apply, doubles[:1], raise_exception=False),
]

"""autograd.grad leaves alone the branches that lead to none of its inputs, also where a Function or a cat joins them."""
import torch

calls = []


class Product(torch.autograd.Function):
    @staticmethod
    def forward(ctx, name, a, b):
        ctx.name = name
        ctx.save_for_backward(a, b)
        return a * b

    @staticmethod
    def backward(ctx, gradient):
        calls.append(ctx.name)
        a, b = ctx.saved_tensors
        return None, gradient * b, gradient * a


def leaf(start):
    return (torch.arange(4.0).view(2, 2) + start).requires_grad_()


x, weight = leaf(1), leaf(2)
solved = torch.linalg.solve_triangular(weight * 2, weight * 3, upper=True)
result = [torch.autograd.grad(Product.apply("wanted", solved, x).sum(), x)]

for join in (torch.cat, torch.stack):
    beside = Product.apply("beside", weight * 2, weight)
    beside.register_hook(lambda gradient: calls.append("hook"))
    result.append(torch.autograd.grad(join([x, beside]).square().sum(), x))
    calls.append("between")
    result.append(torch.autograd.grad(beside.sum(), weight))
for beside in (solved, torch.nn.functional.layer_norm(weight * 2, [2], weight[0])):
    result.append(torch.autograd.grad(torch.cat([x, beside]).square().sum(), x))
result.append(calls)

layer = torch.nn.Linear(2, 2)
layer.register_full_backward_pre_hook(lambda *_: calls.append("before module"))
layer.register_full_backward_hook(lambda *_: calls.append("module"))
for wanted in (x, layer.weight, weight):
    torch.autograd.grad(torch.cat([x, layer(weight * 2)]).square().sum(), wanted)
    calls.append("between")

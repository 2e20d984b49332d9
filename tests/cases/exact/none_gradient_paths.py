"""A leaf gets no gradient where every path to it ends in a Function's None."""
import torch
import torch.nn.functional as F


class Gate(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x, scale):
        return x * scale

    @staticmethod
    def backward(ctx, grad):
        return grad, None


SCALES = {
    "product of two": lambda a, b: a * b,
    "second operand": lambda a, b: torch.ones(2) / b,
    "deep": lambda a, b: (a.exp() + a.sin()).tanh() * 2,
    "cat": lambda a, b: torch.cat([torch.ones(1), a, b])[1:3],
    "layer_norm": lambda a, b: F.layer_norm(torch.tensor([1.0, 3.0]), [2], a, b),
    "linear": lambda a, b: F.linear(torch.ones(2, 1), a[:, None], b)[0],
    "infinite slope": lambda a, b: (a - a.detach()).sqrt() + 1,
    "another Function": lambda a, b: Gate.apply(a * 2, b * 2),
}
result = {}
for name, scale_of in SCALES.items():
    for also in ("nothing", "the leaf", "the scale", "a second gate"):
        for how in ("backward", "retain", "grad"):
            w, a, b = (torch.tensor([1.0, n], requires_grad=True) for n in (2.0, 3.0, 4.0))
            scale = scale_of(a, b)
            loss = Gate.apply(w, scale).sum()
            if also == "the leaf" and name != "infinite slope":
                loss = loss + b.sum()
            elif also == "the scale" and name != "infinite slope":
                loss = loss + scale.sum()
            elif also == "a second gate":
                loss = loss + Gate.apply(w, scale * 2).sum()
            if how == "grad":
                result[name, also, how] = torch.autograd.grad(loss, [w, a, b], allow_unused=True)
            else:
                loss.backward(retain_graph=how == "retain")
                result[name, also, how] = w.grad, a.grad, b.grad

"""A hook's gradient flows on from every result of every kind of operation, in every kind of pass."""
import torch
import torch.nn.functional as F


class Pair(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x):
        ctx.save_for_backward(x)
        return x * x, x * 3

    @staticmethod
    def backward(ctx, first, second):
        return first * 2 * ctx.saved_tensors[0] + second * 3


def filled(layer):
    for p in layer.parameters():
        p.data = torch.arange(float(p.numel())).view_as(p).cos() / 2
    return layer


def watched(x):
    layer = filled(torch.nn.Linear(3, 3))
    layer.register_full_backward_hook(lambda module, grad_input, grad_output: None)
    return [layer(x)]


OPERATIONS = {
    "Function": Pair.apply,
    "qr": lambda x: [each.abs() for each in torch.linalg.qr(x)[:1]] + [torch.linalg.qr(x)[1]],
    "slogdet": lambda x: torch.linalg.slogdet(x)[1:],
    "inverse": lambda x: [torch.linalg.inv(x)],
    "gru": lambda x: filled(torch.nn.GRU(3, 2))(x[None]),
    "module with a hook": watched,
    "scatter": lambda x: [x.scatter(0, torch.tensor([[0, 1, 2]]), x[:1] * 2)],
    "group_norm": lambda x: [F.group_norm(x[None], 1)],
    "softmax": lambda x: [x.softmax(1)],
    "relu": lambda x: [F.relu(x)],
    "gelu": lambda x: [F.gelu(x)],
    "cross_entropy": lambda x: [F.cross_entropy(x, torch.tensor([0, 2, 1]))],
    "cumprod": lambda x: [x.cumprod(0)],
    "unbind": lambda x: x.unbind(0),
    "checkpoint": lambda x: [torch.utils.checkpoint.checkpoint(torch.sin, x, use_reentrant=False)],
}


def start(operation):
    x = (torch.arange(9.0).sin().view(3, 3) + 2 * torch.eye(3)).requires_grad_()
    outputs = list(operation(x))
    loss = sum((y * torch.arange(1.0, y.numel() + 1).view(y.shape).cos()).sum() for y in outputs)
    handles = [y.register_hook(lambda grad, n=n: grad * (n + 2) + 1) for n, y in enumerate(outputs)]
    return x, outputs, loss, handles


result = {}
for name, operation in OPERATIONS.items():
    x, outputs, loss, handles = start(operation)
    outputs[-1].retain_grad()
    loss.backward()
    result[name, "backward"] = x.grad, outputs[-1].grad

    x, outputs, loss, handles = start(operation)
    hooked = torch.autograd.grad(loss, x, retain_graph=True)
    handles[0].remove()
    result[name, "grad, then with a hook removed"] = hooked, torch.autograd.grad(loss, x)

for name in ("Function", "group_norm", "inverse"):
    x = (torch.arange(9.0).sin().view(3, 3) + 2 * torch.eye(3)).requires_grad_()
    y = OPERATIONS[name](x)[0]
    handle = y.register_hook(lambda grad: grad * grad)
    (slope,) = torch.autograd.grad((y * x).sum(), x, create_graph=True)
    handle.remove()
    result[name, "second derivative"] = torch.autograd.grad(slope.square().sum(), x)

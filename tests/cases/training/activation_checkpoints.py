"""Checkpointed blocks give the gradients of plain ones, with the same dropout masks."""
import torch
from torch import nn
from torch.utils.checkpoint import checkpoint, checkpoint_sequential

model = nn.Sequential(
    nn.Linear(4, 4), nn.LayerNorm(4), nn.Dropout(0.5), nn.ReLU(inplace=True), nn.Linear(4, 4), nn.Softmax(-1)
)
calls = []


def block(x, scale=1.0):
    calls.append(torch.is_grad_enabled())
    y = model(x)
    return (y @ y.t() @ x)[:, 1:] * scale


def gradients(run):
    torch.manual_seed(0)
    model.zero_grad()
    x = torch.linspace(-1, 1, 12).reshape(3, 4).requires_grad_()
    (run(x) ** 2).sum().backward()
    return torch.cat([each.grad.flatten() for each in (x, *model.parameters())] + [torch.rand(1)])


def penalized(run):
    def call(x):
        return torch.autograd.grad(run(x).pow(2).sum(), x, create_graph=True)[0] + model(x)

    return call


def apart(x):
    return checkpoint(block, x, use_reentrant=False, scale=1.0)


pairs = [
    (block, lambda x: checkpoint(block, x, use_reentrant=True)),
    (block, apart),
    (block, lambda x: checkpoint(apart, x, use_reentrant=False)),
    (model, lambda x: checkpoint_sequential(model, 3, x, use_reentrant=False)),
    (penalized(block), penalized(apart)),
]
result = [torch.allclose(gradients(plain), gradients(saving), atol=1e-5) for plain, saving in pairs], calls[:6]

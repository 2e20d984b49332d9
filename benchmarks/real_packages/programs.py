"""What runs on both sides. Where a side has accelerators, the model and its data lie on the last."""

import ast
from typing import NamedTuple


class Definition(NamedTuple):
    preamble: str
    # Two expressions. The second calls `model` on a fresh batch, and gives a tensor or a tuple.
    model: str
    call: str


_DEVICE = """
device = torch.device(torch.cuda.device_count() - 1 if torch.cuda.is_available() else "cpu")
"""
_FACTORIES = {f"torch.{name}" for name in ("rand", "randn", "randint", "arange", "linspace", "ones", "zeros", "tensor")}


def _with_device(source):
    """The source, with `device=device` in each of its calls that make a tensor."""
    for node in ast.walk(tree := ast.parse(source)):
        if isinstance(node, ast.Call) and ast.unparse(node.func) in _FACTORIES:
            node.keywords.append(ast.keyword("device", ast.Name("device")))
    return f"{_DEVICE}{ast.unparse(tree)}\n"


_MODEL = """
{0.preamble}

model = {0.model}
model.to(device)


def forward():
    outputs = {0.call}
    outputs = outputs if isinstance(outputs, tuple) else [outputs]
    return [output for output in outputs if isinstance(output, torch.Tensor)]


def loss_of(outputs):
    return sum((output * torch.randn_like(output)).sum() for output in outputs if output.requires_grad)
"""

_START = """
import random

import numpy as np
import torch

torch.set_default_dtype(torch.{dtype})
torch.manual_seed(0)
random.seed(0)
np.random.seed(0)
share_draws()


def sized(tensor):
    return tensor, tensor.abs().mean()


def has_gradient(parameter):
    return parameter.grad is not None and parameter.numel() > 0
"""

_THREE_STEPS = """
keep("initial weights", model.state_dict())
# Otherwise a branch that starts at zero would hide what comes before it.
with torch.no_grad():
    for parameter in model.parameters():
        if parameter.requires_grad and parameter.unique().numel() == 1:
            parameter += 0.05 * torch.randn_like(parameter)

optimizer = torch.optim.SGD(model.parameters(), lr=0.1, momentum=0.9, weight_decay=0.01)
for step in range(3):
    optimizer.zero_grad()
    outputs = forward()
    keep(f"outputs of step {step}", outputs)
    loss_of(outputs).backward()
    if step == 0:
        placed = [*outputs, *(each.grad for each in model.parameters() if has_gradient(each))]
        assert all(each.device == device for each in placed if each.requires_grad or each.ndim)
        keep("gradients", {name: sized(each.grad) for name, each in model.named_parameters() if has_gradient(each)})
    torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
    optimizer.step()
keep("weights", model.state_dict())
model.eval()
with torch.no_grad():
    keep("outputs in evaluation", forward())
"""

_TRAINING = """
optimizer = torch.optim.AdamW(model.parameters(), lr=1e-3)
for step in range(4):
    optimizer.zero_grad()
    loss = loss_of(forward())
    loss.backward()
    optimizer.step()
    print(step, loss.item())
"""


def compared(definition, dtype):
    """A program for two_sides. Both sides start from the same weights, because they share every draw."""
    return _START.format(dtype=dtype) + _with_device(_MODEL.format(definition)) + _THREE_STEPS


def unseeded(definition):
    """An ordinary training script, for `paddleport verify`."""
    return "import torch\n" + _with_device(_MODEL.format(definition)) + _TRAINING


_OPTIMIZER = """
import torch_optimizer

layers = torch.nn.Conv2d(3, 4, 3), torch.nn.Flatten(), torch.nn.Linear(36, 8), torch.nn.Tanh(), torch.nn.Linear(8, 2)
model = torch.nn.Sequential(*layers).to(device)
parameters = list(model.parameters())
start = [parameter.detach().clone() for parameter in parameters]
optimizer = torch_optimizer.{name}({arguments})
# Several of them change their rule after five or six steps.
for step in range(8):
    optimizer.zero_grad()
    loss = model(torch.randn(16, 3, 5, 5)).square().mean()
    loss.backward(create_graph={second_order})
    optimizer.step()
    keep(f"after step {{step}}", (loss, parameters))
# Compared as gradients are: each against its own size, however small beside the weights.
keep("gradients", {{index: sized(parameter - start[index]) for index, parameter in enumerate(parameters)}})
keep("state", [optimizer.state[parameter] for parameter in parameters])
"""


def optimizing(name, arguments, dtype):
    steps = _OPTIMIZER.format(name=name, arguments=arguments, second_order=name == "Adahessian")
    return _START.format(dtype=dtype) + _with_device(steps)

"""A root or a logarithm of 0 has an infinite gradient, which stops where the function before it is flat."""
import torch
import torch.nn.functional as F

zero = torch.zeros(1)
functions = {
    "relu": F.relu,
    "method": lambda x: x.relu(),
    "in place": lambda x: F.relu(x * 1, inplace=True),
    "relu6": F.relu6,
    "hardsigmoid": F.hardsigmoid,
    "hardswish": lambda x: F.hardswish(x * 20),
    "maximum": lambda x: torch.maximum(x - 0.25, zero),
    "method of two": lambda x: (x - 0.25).maximum(zero),
    "minimum": lambda x: -torch.min(0.25 - x, zero),
}
result = {}
for name, function in functions.items():
    for weight in (1.0, 0.0):
        x = torch.tensor([-7.0, -4.0, 0.5, 7.0] + [0.0] * (name != "hardswish"), requires_grad=True)
        (function(x).sqrt() * weight).sum().backward()
        result[f"{name} {weight}"] = x.grad

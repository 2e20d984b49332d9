"""`__torch_function__` sees each call once, and modes see calls on plain tensors."""
import torch
from torch import nn
from torch.overrides import TorchFunctionMode

seen = []


class Logged(torch.Tensor):
    @classmethod
    def __torch_function__(cls, func, types, args=(), kwargs=None):
        if func in (torch.mean, torch.stack, nn.functional.linear, torch.Tensor.clone, torch.Tensor.__getitem__):
            seen.append(func.__name__)
        if func is torch.mean:
            return -1
        return super().__torch_function__(func, types, args, kwargs)


class Point(torch.Tensor):
    def __new__(cls, data, radius=1.0, requires_grad=False):
        point = torch.Tensor._make_subclass(cls, data, requires_grad)
        point.radius = radius
        return point


class PointParameter(Point, nn.Parameter):
    def __new__(cls, data, radius=1.0):
        return Point.__new__(cls, data, radius, True)


class Doubling(TorchFunctionMode):
    def __torch_function__(self, func, types, args=(), kwargs=None):
        result = func(*args, **(kwargs or {}))
        return result * 2 if func is torch.sin else result


layer = nn.Linear(2, 2)
nn.init.ones_(layer.weight)
layer.bias = PointParameter(torch.ones(2), radius=3.0)
logged = torch.ones(2).as_subclass(Logged)
output = layer(torch.stack([logged, logged]).clone()[:1])
output.sum().backward()
torch.optim.Adam(layer.parameters(), lr=0.1).step()
layer.weight = nn.Parameter(torch.ones(2, 2).as_subclass(Logged))
with Doubling():
    doubled = torch.sin(torch.ones(1))
result = [
    torch.mean(logged), list(seen), type(output).__name__, layer.bias.tolist(), layer.bias.radius, type(layer.bias * 2) is torch.Tensor,
    [(name, type(each).__name__) for name, each in layer.named_parameters()], doubled, torch.sin(torch.ones(1)),
]

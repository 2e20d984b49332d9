"""Reads of `shape`, `dtype`, `grad`, `len()` and `dim()` reach a subclass's override and a mode."""

import copy

import torch
from torch import nn
from torch.overrides import TorchFunctionMode

seen = []
READS = {
    torch.Tensor.shape.__get__: "shape",
    torch.Tensor.dtype.__get__: "dtype",
    torch.Tensor.grad.__get__: "grad",
    torch.Tensor.ndim.__get__: "ndim",
    torch.Tensor.device.__get__: "device",
    torch.Tensor.requires_grad.__get__: "requires_grad",
    torch.Tensor.layout.__get__: "layout",
    torch.Tensor.T.__get__: "T",
    torch.Tensor.__len__: "len",
    torch.Tensor.dim: "dim",
    torch.Tensor.clone: "method",
    torch.clone: "function",
}


def note(func):
    if func in READS or func.__name__ == "__get__":
        seen.append((READS.get(func), func.__self__.__name__ if func.__name__ == "__get__" else func.__name__))


class Logged(torch.Tensor):
    @classmethod
    def __torch_function__(cls, func, types, args=(), kwargs=None):
        note(func)
        return super().__torch_function__(func, types, args, kwargs)


class Logging(TorchFunctionMode):
    def __torch_function__(self, func, types, args=(), kwargs=None):
        note(func)
        return func(*args, **(kwargs or {}))


class Packed(torch.Tensor):
    """It reports twice the columns that it holds."""

    @classmethod
    def __torch_function__(cls, func, types, args=(), kwargs=None):
        with torch._C.DisableTorchFunctionSubclass():
            result = func(*args, **(kwargs or {}))
        if func == torch.Tensor.shape.__get__:
            return torch.Size([result[0], result[1] * args[0].packing])
        return torch.int8 if func == torch.Tensor.dtype.__get__ else result


def reads(x):
    seen.clear()
    values = [x.shape, x.shape[0], x.dtype, type(x.grad) is torch.Tensor, x.ndim, x.device.type, x.requires_grad]
    values += [x.layout == torch.strided, len(x), x.dim(), x.T, x.clone(), torch.clone(x)]
    # The runtime's own reads are not shown.
    values += [x + 1, x.sum(1), torch.cat([x, x]), x[0], x.view(-1), layer(x), x.max(1)[0]]
    noted = list(seen)
    return noted, [each.tolist() if isinstance(each, torch.Tensor) else each for each in values]


layer = nn.Linear(3, 1)
for each in layer.parameters():
    nn.init.ones_(each)
logged, plain = torch.Tensor._make_subclass(Logged, torch.ones(2, 3), True), torch.ones(2, 3)
logged.sum().backward()
result = [reads(logged), reads(plain)]
with Logging():
    inside = reads(plain)
result += [inside, reads(plain)]

packed = torch.Tensor._make_subclass(Packed, torch.ones(2, 3), True)
packed.packing = 2
(packed * packed).sum().backward()
torch.optim.SGD([packed], lr=0.1).step()
result += [packed.shape, packed.dtype, packed.tolist(), (packed @ torch.ones(3)).tolist(), copy.copy(packed).shape]


class Widening(TorchFunctionMode):
    def __torch_function__(self, func, types, args=(), kwargs=None):
        factories = torch.zeros, torch.empty, torch.arange, torch.tensor, torch.randn, torch.full, torch.hann_window
        return func(*args, **(kwargs or {}) | ({"dtype": torch.float64} if func in factories else {}))


with Widening():
    made = [torch.zeros(2), torch.arange(2), torch.tensor([1]), torch.randn(2), torch.full([2], 1), torch.ones(2)]
    made += [torch.hann_window(2), nn.Linear(1, 1).weight]
result += [[each.dtype for each in made], torch.arange(2).type(torch.Tensor)]

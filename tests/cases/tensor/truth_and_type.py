"""Any tensor but zero is true, and torch.Tensor may travel as a value."""
import functools

import torch


@functools.singledispatch
def sort_of(value):
    return "other"


@sort_of.register(torch.Tensor)
def _(value):
    return "tensor"


def wants_tensor(kind=torch.Tensor):
    return [kind is torch.Tensor, kind is not torch.Tensor, kind == torch.Tensor, issubclass(kind, torch.Tensor)]


x = torch.ones(2)
values = [torch.tensor(each) for each in (-1.0, -3, 0.0, 2, float("nan"), -1j, 0j, [-0.5], False)]
result = [
    [bool(each) for each in values],
    ["yes" if each else "no" for each in values],
    [not values[0], any(values[:2]), all(values[:2]), values[1] or 5],
    [wants_tensor(), wants_tensor(type(x)), wants_tensor(list)],
    [{torch.Tensor: 1, list: 2}[type(x)], type(x) is torch.Tensor, issubclass(torch.nn.Parameter, torch.Tensor)],
    [sort_of(x), sort_of(torch.nn.Parameter(x)), sort_of(3)],
    [torch.FloatTensor([1]), isinstance(x, torch.FloatTensor), torch.FloatTensor == torch.Tensor],
]

"""Results have torch's strides, so `contiguous` and `reshape` copy where torch's do."""

import copy
import io
import itertools

import torch
import torch.nn.functional as F
from torch import nn

CALLS = [
    *(lambda x: x + 1, lambda x: 2 - x, lambda x: -x, lambda x: abs(x), lambda x: x > 3, lambda x: x == x),
    *(lambda x: x * x.contiguous(), lambda x: x.contiguous() * x, lambda x: x[:1, :1] + x, lambda x: x[..., ::2] ** 2),
    *(lambda x: x.exp(), lambda x: x.sin(), lambda x: x.log(), lambda x: x.clamp(min=2), lambda x: x.square()),
    *(lambda x: x.clone(), lambda x: x.double(), lambda x: x.long(), lambda x: x.to(torch.float64), copy.deepcopy),
    *(torch.zeros_like, torch.tanh, torch.relu, F.gelu, F.silu, F.logsigmoid, nn.ReLU(), nn.Sigmoid(), nn.LeakyReLU()),
    *(lambda x: torch.where(x > 3, x, 0), lambda x: torch.max(x, x), lambda x: x.flip(1), lambda x: x.sort(1)[0]),
    *(lambda x: x.masked_fill(x > 3, 0), lambda x: x.softmax(1), lambda x: x.cumsum(1), lambda x: x.tril()),
    *(lambda x: x.sum(0), lambda x: x.max(1, keepdim=True)[0], lambda x: x.var(1, keepdim=True), lambda x: x.roll(1, 1)),
    *(lambda x: F.layer_norm(x, x.shape[-1:]), lambda x: F.normalize(x), lambda x: F.mse_loss(x, x, reduction="none")),
    *(lambda x: x @ x.mT, lambda x: x[0].expand(2, -1, -1, -1), lambda x: x[:, :1].expand_as(x) * 2),
    *(lambda x: (x * 2).detach()[1:, :, 1], lambda x: nn.Parameter(x * 2), lambda x: (x * 2).transpose_(0, 1)),
    *(lambda x: x.clone(memory_format=torch.contiguous_format), lambda x: x.to(memory_format=torch.channels_last)),
    *(lambda x: x.contiguous(memory_format=torch.channels_last), lambda x: F.max_pool2d(x, 1), nn.AvgPool2d(1)),
    *(lambda x: nn.Conv2d(x.shape[1], 2, 1)(x), lambda x: F.interpolate(x, scale_factor=2)),
    lambda x: torch.empty(x.shape, memory_format=torch.channels_last),
    lambda x: nn.Conv2d(2, 3, 2).to(memory_format=torch.channels_last).weight,
]


def layout(y):
    shared = [each.data_ptr() == y.data_ptr() for each in (y.contiguous(),)]
    y = y.detach().zero_() if y.is_contiguous() or 0 not in y.stride() else y.detach()
    if 0 not in y.stride():
        y.reshape(-1).fill_(1)
        shared.append(bool(y.any()))
    return [step for size, step in zip(y.shape, y.stride()) if size > 1], y.is_contiguous(), shared


result = {}
for order, (number, call) in itertools.product([(0, 1, 2, 3), (3, 1, 0, 2), (0, 3, 1, 2)], enumerate(CALLS)):
    result[f"{order} {number}"] = layout(call(torch.arange(1.0, 121).reshape(2, 3, 4, 5).permute(order)))

# Strides that a program reads are those that as_strided takes.
w = torch.arange(12.0).reshape(3, 4).requires_grad_()
y = w.t() * 2
windows = y.as_strided((2, 2, 3), (y.stride(0), *y.stride()))
(windows * windows).sum().backward()
row = y.detach().clone()
row[1:].as_strided((2,), (1,)).zero_()
expanded = w.detach()[1].expand(2, 4)
result["as_strided"] = windows, w.grad, row, y[1:].storage_offset(), expanded.as_strided((2, 2), expanded.stride())

# A reshape of an expanded tensor is a copy, also for writes that autograd does not see.
e = torch.arange(4.0).expand(3, 4)
e.flatten().detach().zero_()
e.reshape(2, 6).data.zero_()
e.flatten().numpy()[:] = 0
rows, columns = torch.meshgrid(torch.arange(2), torch.arange(3), indexing="ij")
rows.flatten().detach().zero_()
result["expanded"] = e, rows, columns.stride()

base, file = torch.arange(3.0), io.BytesIO()
torch.save([base, base[1:].expand(2, 2)], file)
base, view = torch.load(io.BytesIO(file.getvalue()))
result["saved"] = base.add_(1), view

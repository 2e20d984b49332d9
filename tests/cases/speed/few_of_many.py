"""Reads and writes of a few elements of a large tensor, which must not go through a copy of it."""

import numpy as np
import torch
import torch.nn.functional as F

random = np.random.default_rng(0)


def whole(*shape, high=9):
    return torch.tensor(random.integers(0, high, shape))


def summary(tensor):
    values = tensor.detach().double()
    return tensor.dtype, tensor.shape, (values.flatten() * torch.arange(values.numel())).sum()


def error_of(action):
    try:
        action()
    except (IndexError, RuntimeError) as error:
        return type(error).__name__


rows, pair, everything = torch.tensor([5, -1, 17]), torch.tensor([[3], [1]]), slice(None)
SUBSCRIPTS = [
    rows,
    [4, 2],
    (everything, rows),
    (rows, everything, pair),
    (2, everything, rows),
    (..., None, pair),
    (slice(3, 30, 2), rows, rows),
    torch.arange(40) % 19 == 0,
    (everything, torch.arange(36 * 24).view(36, 24) % 400 == 1),
    rows[:0],
]
result = []
for dtype in torch.float32, torch.bfloat16, torch.uint8, torch.int64:
    for number, subscript in enumerate(SUBSCRIPTS):
        base = whole(24, 36, 40).to(dtype) if number % 2 else whole(40, 36, 24).to(dtype)
        x = base.transpose(0, 2) if number % 2 else base
        read = x[subscript]
        x[subscript] = whole(*read.shape).to(dtype)
        x[subscript] += 2
        result += [summary(read), summary(base)]
        x[subscript] = 3
        result.append(summary(base))
    x, twice, places = whole(200, 160).to(dtype).t(), torch.tensor([7, 90, 7]), torch.tensor([[9, 150], [3, 8]])
    for write in (
        lambda x: x.index_add_(1, twice, whole(160, 3).to(x.dtype), alpha=2),
        lambda x: x.index_copy_(-2, twice[:2], whole(2, 200).to(x.dtype)),
        lambda x: x.index_fill_(1, twice, 4),
        lambda x: x.index_put_((twice, twice), whole(3).to(x.dtype), accumulate=True),
        lambda x: x.scatter_(0, places, whole(3, 3).to(x.dtype)),
        lambda x: x.scatter_(1, places, value=6),
        lambda x: x.scatter_add_(1, places // 100, whole(2, 2).to(x.dtype)),
        lambda x: x.scatter_reduce_(0, places, whole(2, 2).to(x.dtype), "amin", include_self=False),
    ):
        result += [write(x) is x, summary(x)]
    result += map(summary, (x.gather(1, places), x.index_select(1, twice), F.embedding(places, x)))

x, beyond = torch.zeros(200, 160), torch.tensor([1, 200])
result += [
    error_of(lambda: x.index_put_((beyond,), torch.ones(160))),
    error_of(lambda: x.index_put_((beyond - 1,), torch.ones(3, 160))),
    error_of(lambda: x.index_copy_(0, beyond, torch.ones(2, 160))),
    error_of(lambda: x.t()[:, beyond]),
]

x, weight = torch.zeros(200, 160), torch.ones(160, requires_grad=True)
wide, loss = x[1].expand(2, 160), (x * weight).sum()
views = list(x)
x[beyond - 1] = 2.0
x.index_fill_(0, beyond[:1], 5.0)
views[1] += 1
result += [summary(wide), error_of(loss.backward)]
x.index_add_(0, beyond[:1], weight[None] * 3)
x[beyond - 1] = weight * 2
x.sum().backward()
result.append(weight.grad)

"""index_add and index_add_ for every dtype and call form, on 0-size, 0-d and strided tensors, with their errors."""

import torch

DTYPES = [torch.bool, torch.uint8, torch.int8, torch.int16, torch.int32, torch.int64, torch.float16, torch.bfloat16]
DTYPES += [torch.float32, torch.float64, torch.complex64, torch.complex128]


def outcome(make):
    try:
        return make()
    except (RuntimeError, IndexError) as error:
        return type(error).__name__


grid, index, none = torch.arange(12).reshape(3, 4), torch.tensor([2, 0, 2]), torch.zeros(0, dtype=torch.long)
result = {}
for number, dtype in enumerate(DTYPES):
    x = grid.to(dtype)
    target = x.clone()
    result[f"dtype {number}"] = [
        torch.index_add(x, 0, index, x),
        torch.index_add(input=x, source=x[:, :3], index=index.int(), dim=-1, alpha=2),
        x.index_add(0, none, x[:0]),
        target.index_add_(0, index, x) is target,
        target,
    ]

x = grid.float()
base = torch.zeros(4, 6)
base.t()[::2].index_add_(0, index, x, alpha=-0.5)
result["shapes"] = [
    base,
    torch.index_add(torch.tensor(1.0), 0, torch.tensor([0]), torch.tensor(2.0)),
    torch.index_add(x, 0, torch.tensor(1), x[:1]),
    torch.index_add(x[:, :0], 0, index, x[:, :0]),
    torch.index_add(x[:0], 1, index, x[:0, :3]),
    torch.index_add(x.cfloat(), 0, index, x.cfloat(), alpha=1j),
]
result["errors"] = [
    outcome(lambda: x.index_add(0, torch.tensor([0, 1, 3]), x)),
    outcome(lambda: x.index_add(0, torch.tensor([0, 1, -1]), x)),
    outcome(lambda: x.clone().index_add_(0, torch.tensor([0, 1, 10**9]), x, alpha=2)),
    outcome(lambda: x[0].index_add(0, torch.tensor([4]), x[0, :1])),
    outcome(lambda: x.index_add(0, index[:2], x)),
    outcome(lambda: x.index_add(0, index, x[:, :2])),
    outcome(lambda: x.index_add(0, index, x.double())),
    outcome(lambda: x.index_add(0, index.float(), x)),
    outcome(lambda: x.index_add(0, index[None], x)),
    outcome(lambda: x.index_add(2, index, x)),
]

a, b = x.clone().requires_grad_(), (x + 1).requires_grad_()
summed = (a * 2).index_add_(0, index, b * a, alpha=3)
first = torch.autograd.grad((summed**2).sum(), (a, b), create_graph=True)
result["derivatives"] = [first, torch.autograd.grad((first[0] * first[1]).sum(), (a, b))]

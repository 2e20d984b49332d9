"""Forms that are rewritten only where the source hints at a tensor."""
import numpy as np
import torch

MULTIPLIER = 6364136223846793005


def forward(lengths, scores):
    halves = [n // 2 for n in lengths]
    best = scores.view(-1).topk(2)[1]
    rows = [scores[flat // 3] for _, flat in enumerate(best)]
    tiny = (scores * 30).softmax(-1)
    return halves, rows, tiny == 0, tiny != 0, (scores > 1) * np.arange(4)[3], lengths * MULTIPLIER


def along(x, dim, picks):
    index = [slice(None)] * x.dim()
    index[dim - 1 : dim + 1] = None, picks
    apart = (0, slice(None), picks)
    return x[tuple(index)], x[apart], x[[picks - 1, picks]], x[[[0, 1], [1, 2]]], x[list(zip((0, 1), (1, 2)))]


def spelled(dtype):
    return str(dtype).startswith("torch.int"), str(dtype)[6:], {"torch.int64": 8}.get(str(dtype))


result = [
    forward(torch.tensor([7, 4]), torch.arange(6.0).view(2, 3)),
    along(torch.arange(24).view(2, 3, 4), 1, torch.tensor([1, 0])),
    [spelled(each) for each in (torch.long, torch.half, np.dtype("int64"))],
    torch.tensor([1.5, -2]).bfloat16().tolist(),
]

angle = torch.tensor([0.3, 1.7], dtype=torch.float64, requires_grad=True)
result += [15 // torch.tensor(4), ((angle ** (1 / 3)) ** 3 - angle).abs() < 1e-12]
result.append(torch.autograd.grad((2 ** (1j * angle)).imag.sum(), angle))


class Ring:
    def __init__(self):
        self.position = torch.tensor(7)


def row_of(flat, width):
    return flat // width


result += [Ring().position // 2, [row_of(each, width=2) for each in torch.arange(2).argsort()]]


class Pairs:
    def __init__(self):
        self.corners = [np.array([0, 1]), np.array([2, 0])]

    def pick(self, table, key):
        return table[self.corners], table[key], {"best": table.max}["best"](0)


result.append(Pairs().pick(torch.arange(24).view(2, 3, 4), (1, slice(None), torch.tensor([0, 2]))))

"""Ordinary operations on small tensors, as they are written in torch."""

import torch

x, y, weight = torch.randn(8, 16), torch.randn(8, 16), torch.randn(16, 16)
rows = torch.tensor([0, 3, 5])


def arithmetic(x, y):
    z = (x + y) * 0.5 - x * y / 3
    z = torch.tanh(z @ weight) + torch.exp(-z) ** 2
    return torch.where(z > 0, z, y).abs().sqrt().clamp(0.1, 2.0)


def views(x, y):
    z = x.view(x.size(0), 4, 4).transpose(1, 2).reshape(8, -1)
    return z.unsqueeze(0).permute(0, 2, 1).squeeze(0).flatten(), y.t()


def subscripts(x, y):
    z = torch.zeros(8, 16)
    z[0] = x[1]
    z[:, 2:4] = y[:, :2]
    return z[2, 3], x[..., None], y[rows]


def reductions(x, y):
    return x.sum(), x.mean(dim=1), y.sum(0, keepdim=True), y.max(), x.argmax(1), torch.softmax(x, -1), y.norm().item()


def joining(x, y):
    first, second = torch.cat([x, y], dim=1).chunk(2, dim=1)
    return torch.stack([first, second])


def in_place(x, y):
    z = x.clone()
    z += y
    z *= 0.5
    z.add_(x)
    z.clamp_(-1, 1)
    return z.zero_()


def loop(*parts):
    def run():
        for _ in range(20):
            for part in parts:
                part(x, y)

    return run


PARTS = arithmetic, views, subscripts, reductions, joining, in_place
CASES = {part.__name__: loop(part) for part in PARTS} | {"whole": loop(*PARTS)}

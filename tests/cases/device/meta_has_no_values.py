"""Whatever needs the values of a meta tensor raises."""

import torch

x, real = torch.empty(2, 3, device="meta"), torch.ones(2, 3)


def assign():
    real[0] = x[0]


result = []
for use in (
    lambda: x.cpu(),
    lambda: x.to("cpu"),
    lambda: x.sum().item(),
    lambda: x.tolist(),
    lambda: x.numpy(),
    lambda: bool(x[0, 0]),
    lambda: float(x[0, 0]),
    lambda: x.nonzero(),
    lambda: x[x > 0],
    lambda: torch.equal(x, x),
    lambda: real.copy_(x),
    assign,
):
    try:
        result.append(("gave", use()))
    except (RuntimeError, TypeError):
        result.append("raised")

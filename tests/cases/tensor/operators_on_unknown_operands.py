"""Operators that Paddle accepts with another result, where the operands' dtypes are not all in sight."""

import numpy as np
import torch


def ratio(hits, total):
    return hits / total


def peak(heat, width):
    place = heat.argmax()
    return [place // width, place % width]


def power(base, exponent):
    return base**exponent


seen, known = torch.tensor([True, False]), torch.ones(2, dtype=torch.bool)
z = torch.tensor([1 + 2j, 0.5 - 1j], requires_grad=True)
power(z, z).real.sum().backward()
result = [
    ratio(seen, known),
    seen / known,
    ratio(3, 4),
    peak(torch.arange(6.0).reshape(2, 3), 3),
    z.grad,
    torch.arange(3) * np.float32(0.5),
]

"""Convolutions and averages of integers are exact beyond 2**53, and wrap around as torch's do."""

import numpy as np
import torch
import torch.nn.functional as F

generator = np.random.default_rng(0)


def drawn(bits, *shape):
    return torch.tensor(generator.integers(-(2**bits), 2**bits, shape))


result = {}
for bits in (4, 28, 55, 62):
    for axes in (1, 2, 3):
        x, w, b = drawn(bits, 2, 4, *[5] * axes), drawn(bits, 4, 2, *[2] * axes), drawn(bits, 4)
        convolve = (F.conv1d, F.conv2d, F.conv3d)[axes - 1]
        pool = (F.avg_pool1d, F.avg_pool2d, F.avg_pool3d)[axes - 1]
        result[f"{bits} {axes}"] = [
            convolve(x, w, b, stride=2, padding=1, groups=2),
            convolve(x.int(), w.int(), groups=2),
            pool(x, 3, 2, 1),
            pool(x, 2, 2, 1, ceil_mode=True, count_include_pad=False),
        ]
    x, w = drawn(bits, 1, 2, 4, 4), drawn(bits, 2, 3, 2, 2)
    result[f"{bits}"] = F.conv_transpose2d(x, w, stride=2), F.avg_pool2d(x, 2, divisor_override=-3)

ones = torch.full([2**21 + 9], -1)
result["long sum"] = (ones * (2**40 + 1)) @ ones

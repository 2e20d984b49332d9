"""Hessian-vector products through convolutions, as timm's Adahessian takes them, whichever operands are constant."""
import itertools

import numpy as np
import torch
import torch.nn.functional as F

numbers = np.random.default_rng(0)


def normal(*shape):
    return torch.tensor(numbers.standard_normal(shape))


layers = {
    "1d": (F.conv1d, (2, 4, 6), (2, 4, 3), {"dilation": 2}),
    "2d": (F.conv2d, (2, 4, 5, 5), (2, 4, 3, 3), {"padding": 1, "stride": 2}),
    "pointwise": (F.conv2d, (2, 4, 3, 3), (2, 4, 1, 1), {}),
    "grouped": (F.conv2d, (2, 4, 5, 5), (2, 2, 3, 3), {"groups": 2}),
    "depthwise": (F.conv2d, (2, 4, 5, 5), (4, 1, 3, 3), {"groups": 4}),
    "3d": (F.conv3d, (1, 2, 4, 4, 4), (2, 2, 3, 3, 3), {}),
    "transposed 1d": (F.conv_transpose1d, (2, 4, 3), (4, 2, 3), {}),
    "transposed 2d": (F.conv_transpose2d, (2, 4, 3, 3), (4, 2, 3, 3), {"stride": 2}),
    "transposed 3d": (F.conv_transpose3d, (1, 2, 2, 2, 2), (2, 2, 2, 2, 2), {}),
}
result = {}
for (name, (layer, *shapes, options)), varied in itertools.product(layers.items(), ([0], [1], [0, 1])):
    operands = [normal(*shape).requires_grad_(n in varied) for n, shape in enumerate(shapes)]
    leaves = [operands[n] for n in varied]
    for used in range(len(leaves)):
        gradients = torch.autograd.grad(layer(*operands, **options).sin().sum(), leaves, create_graph=True)
        product = torch.autograd.grad(gradients[used], leaves, normal(*leaves[used].shape), allow_unused=True)
        result[f"{name} {varied} {used}"] = product

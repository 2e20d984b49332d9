"""Second derivatives of convolutions, whichever of input and weight the first pass asked for."""

import numpy as np
import torch
import torch.nn.functional as F

rng = np.random.default_rng(0)


def leaf(*shape):
    return torch.tensor(rng.standard_normal(shape), requires_grad=True)


result = {}
for axes, conv in enumerate([F.conv1d, F.conv2d, F.conv3d], 1):
    for asked in (0, 1):
        for power in (1, 2):
            x, w = leaf(2, 4, *[6] * axes), leaf(2, 2, *[3] * axes)
            operands = x.tanh(), w * 0.5
            y = conv(*operands, stride=2, padding=1, groups=2)
            (slope,) = torch.autograd.grad((y if power == 1 else y * y).sum(), operands[asked], create_graph=True)
            (slope.square().sum() + x.sum() + w.sum()).backward()
            result[axes, asked, power] = slope, x.grad, w.grad


def model(x):
    return F.conv2d(F.conv2d(x, kernel).tanh(), kernel, stride=2).sin()


kernel, image, direction = leaf(2, 2, 2, 2), leaf(1, 2, 4, 4).detach(), leaf(1, 2, 4, 4).detach()
derivatives = {
    "jvp": torch.func.jvp(model, (image,), (direction,))[1],
    "old jvp": torch.autograd.functional.jvp(model, image, direction, create_graph=True)[1],
    "hvp": torch.autograd.functional.hvp(lambda x: model(x).sum(), image, direction, create_graph=True)[1],
}
for name, derivative in derivatives.items():
    result[name] = torch.autograd.grad(derivative.square().sum(), kernel)

body, head = leaf(2, 2, 2, 2), leaf(2, 2, 2, 2)
fast = head
for _ in range(3):
    loss = F.conv2d(F.conv2d(image, body).tanh(), fast).sin().sum()
    fast = fast - 0.1 * torch.autograd.grad(loss, fast, create_graph=True)[0]
fast.square().sum().backward()
result["inner loop on the head"] = body.grad, head.grad

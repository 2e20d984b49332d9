"""Drawn convolutions that are large enough for oneDNN, with their first and second derivatives."""

import numpy as np
import torch
import torch.nn.functional as F

random = np.random.default_rng(0)


def pick(*choices):
    return choices[random.integers(len(choices))]


def normal(*shape, trained=True):
    return torch.tensor(random.standard_normal(shape).astype("float32"), requires_grad=trained)


def relative(tensor):
    return tensor.detach() / (tensor.detach().abs().max() + 1e-6) + 2


result = []
for number in range(48):
    axes, transposed = 1 + number % 3, number % 2
    groups, inputs, outputs = pick((1, 5, 7), (1, 16, 32), (2, 3, 5), (12, 1, 1), (6, 1, 2))
    taps, stride, dilation = ([pick(*each) for _ in range(axes)] for each in ((1, 2, 3), (1, 1, 2, 3), (1, 1, 2)))
    options = {"stride": stride, "dilation": dilation, "groups": groups}
    options["padding"] = [pick(0, gap * (size - 1) // 2, gap * (size - 1)) for size, gap in zip(taps, dilation)]
    if transposed:
        options["output_padding"] = [pick(0, step - 1) for step in stride]
    x = normal(pick(1, 2), groups * inputs, *[(450, 22, 8)[axes - 1]] * axes, trained=number % 5 > 0)
    shape = (groups * inputs, outputs) if transposed else (groups * outputs, inputs)
    weight, bias = normal(*shape, *taps, trained=number % 5 != 1), pick(None, normal(groups * outputs))
    given = x.transpose(1, -1).contiguous().transpose(1, -1) if number % 4 == 3 else x
    y = getattr(F, f"conv{'_transpose' * transposed}{axes}d")(given, weight, bias, **options)
    trained = [each for each in (x, weight, bias) if each is not None and each.requires_grad]
    twice = number % 7 == 0
    grads = torch.autograd.grad((y * y * normal(*y.shape, trained=False)).sum(), trained, create_graph=twice)
    if twice:
        grads += torch.autograd.grad(sum((each * each).mean() for each in grads), trained)
    result.append([relative(each) for each in (y, *grads)])

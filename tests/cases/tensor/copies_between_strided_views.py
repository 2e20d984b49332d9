import random

import torch

draw = random.Random(0)


def base_and_view(shape, dtype, first):
    order, steps = draw.sample(range(len(shape)), len(shape)), [draw.choice([1, 1, 2]) for _ in shape]
    sizes = [shape[dim] * steps[dim] + 1 for dim in order]
    base = (torch.arange(first, first + torch.Size(sizes).numel()) % 5).reshape(sizes).to(dtype)
    view = base.permute([order.index(dim) for dim in range(len(shape))])
    for dim, step in enumerate(steps):
        view = view.movedim(dim, 0)[1::step].movedim(0, dim)
    return base, view


result = []
for dtype in [torch.float32, torch.int64, torch.bool, torch.float16, torch.complex64] * 8:
    shape = [draw.randint(1, 3) for _ in range(draw.randint(1, 4))]
    (base, target), (_, source) = base_and_view(shape, dtype, 0), base_and_view(shape, dtype, 2)
    target.copy_(source)
    result.append(base)

shifted = torch.arange(12.0).view(3, 4)
shifted[:, 1:] = shifted[:, :-1].clone()
result.append(shifted)

"""Paddle slices at most six dimensions; kornia's CLAHE and windowed attention on video go beyond that."""
import torch

result = []
for rank in (7, 8):
    leaf = torch.arange(2.0 ** (rank - 1) * 3).view(*[2] * (rank - 1), 3).requires_grad_()
    x = leaf.clone()
    earlier = x[1, ..., 1:]
    x[:, 1:] = x[:, :1] * 2
    x[:, :, 0] += 1
    x.narrow(3, 1, 1).mul_(3)
    found = [earlier, x[:, 1:, ..., :-1], x[0, None, :, -1], x[..., ::2], x[:, 2:], x.select(2, 1), *x.chunk(2, -1)]
    sum(each.square().sum() for each in found).backward()
    result += [found, leaf.grad]

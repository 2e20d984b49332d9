"""Joining, padding, einsum and decompositions give torch's strides, so `reshape` copies where torch's does."""

import torch
import torch.nn.functional as F
from torch import nn


def numbers(*shape):
    return torch.arange(float(torch.Size(shape).numel())).sin().reshape(shape)


def layout(y):
    flat = y.detach().zero_().reshape(-1).fill_(1)
    return [step for size, step in zip(y.shape, y.stride()) if size > 1], bool(y.any()), flat.shape


IMAGES = {
    "rows": lambda: numbers(2, 4, 5, 6),
    "last": lambda: numbers(2, 4, 5, 6).to(memory_format=torch.channels_last),
    "view": lambda: numbers(2, 5, 6, 4).permute(0, 3, 1, 2),
    "one": lambda: numbers(1, 4, 5, 6).to(memory_format=torch.channels_last) * 2,
    "picture": lambda: numbers(5, 6, 4).permute(2, 0, 1).unsqueeze(0),
    "scaled picture": lambda: (numbers(5, 6, 4).permute(2, 0, 1) / 255)[None],
    "scaled batch": lambda: numbers(5, 6, 4).permute(2, 0, 1)[None] / 255,
    "crop": lambda: numbers(2, 8, 7, 6).to(memory_format=torch.channels_last)[:, :4, 1:6],
}
ON_IMAGES = [
    *(lambda x: torch.cat([x, x], 1), lambda x: torch.cat((x, x.contiguous())), lambda x: torch.vstack([x, x])),
    *(lambda x: torch.stack([x, x]), lambda x: torch.stack([x, x], dim=2), lambda x: torch.stack([x, x], -1)),
    *(lambda x: F.pad(x, (1, 1)), nn.ReflectionPad2d(1), nn.CircularPad2d(1), nn.Upsample(scale_factor=2)),
    *(lambda x: F.interpolate(x, (3, 3), mode="bilinear"), lambda x: F.interpolate(x, (3, 3), mode="area")),
    *(nn.Conv2d(4, 3, 3), nn.Conv2d(4, 4, 3, padding=1, padding_mode="reflect"), nn.BatchNorm2d(4), nn.GroupNorm(2, 4)),
    *(nn.InstanceNorm2d(4), nn.MaxPool2d(2), nn.PixelShuffle(2), nn.Dropout2d(0.1), nn.PReLU(), nn.GLU(1)),
    lambda x: torch.cat([F.interpolate(F.avg_pool2d(x, 2).relu(), x.shape[2:]), x], 1),
]
result = {}
for name, image in IMAGES.items():
    for number, call in enumerate(ON_IMAGES):
        result[f"{name} {number}"] = layout(call(image()))

q, k = numbers(2, 5, 3, 8).transpose(1, 2), numbers(2, 6, 3, 8).transpose(1, 2)
for equation in (
    *("bhqd,bhkd->bhqk", "bhqd,bhkd->bqhk", "bhqd,bhkd->bhkq", "bhqd,bhkd->qk", "bhqd,bhkd->kq", "bhqd,bhkd->dbqk"),
    *("bhqd,bhkd->hd", "bhqd,cgkd->bcqkhg"),
):
    result[equation] = torch.einsum(equation, q, k), layout(torch.einsum(equation, q, k) * 2)

matrix = numbers(4, 4) + 3 * torch.eye(4)
result["matrices"] = [
    *(layout(each) for each in (matrix.inverse(), torch.linalg.inv(matrix) * 2, torch.linalg.svd(matrix).Vh[:2])),
    *(layout(each) for each in (torch.linalg.qr(matrix).Q.T, torch.linalg.cholesky(matrix @ matrix.T, upper=True) + 1)),
    *(layout(each) for each in ((matrix > 0).nonzero(), torch.linalg.lstsq(matrix[:, :2], matrix).solution)),
]

"""The pools and pads that autocast widens on the CPU, beside those that it leaves alone."""
import torch
import torch.nn.functional as F

result = []
with torch.autocast("cpu"):
    for axes in (1, 2, 3):
        x = torch.ones((1, 2) + (4,) * axes, dtype=torch.bfloat16)
        for name in ("avg_pool", "max_pool", "adaptive_avg_pool", "adaptive_max_pool"):
            result.append(getattr(F, f"{name}{axes}d")(x, 2))
        pooled, indices = getattr(F, f"max_pool{axes}d")(x, 2, return_indices=True)
        result += [pooled, getattr(F, f"max_unpool{axes}d")(pooled, indices, 2), F.local_response_norm(x, 2).dtype]
        result += [F.pad(x, (1, 1) * axes, mode) for mode in ("constant", "reflect", "replicate", "circular")]
    result.append(F.fractional_max_pool3d(x, 2, 2))
    result.append(F.affine_grid(torch.ones(1, 2, 3), (1, 1, 2, 2), False))
    result.append(F.bilinear(torch.ones(2, 3), torch.ones(2, 3), torch.ones(2, 3, 3)))

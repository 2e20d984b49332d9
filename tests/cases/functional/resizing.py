# parity: tol=1e-3 because averages of noise nearly cancel and torch rounds its weights to float32
import torch
import torch.nn.functional as F

image = torch.sin(torch.arange(2 * 13 * 17.0).cumsum(0)).reshape(1, 2, 13, 17)
pixels = (image * 127 + 128).to(torch.uint8)
result = {}
for target in (
    {"size": (1, 5)},
    {"size": (13, 40)},
    {"size": (78, 91)},
    {"scale_factor": 1.05},
    {"scale_factor": 0.37},
    {"scale_factor": (2, 3)},
    {"scale_factor": (2.02, 7.3)},
    {"scale_factor": 0.6, "recompute_scale_factor": True},
):
    for options in (
        {"mode": "nearest"},
        {"mode": "nearest-exact"},
        {"mode": "bilinear"},
        {"mode": "bicubic"},
        {"mode": "bilinear", "align_corners": True},
        {"mode": "bicubic", "align_corners": True},
        {"mode": "bilinear", "antialias": True},
        {"mode": "bicubic", "antialias": True},
        {"mode": "lanczos", "antialias": True},
    ):
        result[f"{target} {options}"] = [F.interpolate(each, **target, **options) for each in (image, pixels)]

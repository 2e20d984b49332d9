import numpy as np
import torch
from PIL import Image


def pixels(*shape, seed=0):
    return np.random.default_rng(seed).integers(10, 240, shape, np.uint8)


def numbers(*shape, seed=0):
    return torch.tensor(np.random.default_rng(seed).standard_normal(shape).astype(np.float32))


IMAGES = {
    "pil": lambda: Image.fromarray(pixels(21, 30, 3)),
    "gray pil": lambda: Image.fromarray(pixels(26, 19)),
    "bytes": lambda: torch.tensor(pixels(3, 21, 30)),
    "floats": lambda: torch.tensor(pixels(2, 3, 24, 17) / np.float32(255)),
}

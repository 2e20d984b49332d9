"""Lengths, dtypes and end points of ranges; window functions; triangle indices."""

import numpy as np
import torch

result = {
    "arange": [
        torch.arange(1, 1.3, 0.1),
        torch.arange(5, 0, -2),
        torch.arange(0),
        torch.arange(end=3, dtype=torch.float16),
        torch.arange(start=2, end=4),
        torch.arange(torch.tensor(3)),
        torch.arange(np.int64(2), np.float32(4)),
        torch.arange(2**60, 2**60 + 3),
        torch.arange(0.5, 4.2, 1.5, dtype=torch.int64),
        torch.arange(250, 256, dtype=torch.uint8),
        torch.arange(3, out=torch.zeros(0)),
        torch.range(1, 3, 0.5),
    ],
    "spaced": [
        torch.linspace(0, 10, 4, dtype=torch.int64),
        torch.linspace(0.1, 0.7, 7)[-1].item() == torch.tensor(0.7).item(),
        torch.linspace(torch.tensor(-1.0), 1, steps=torch.tensor(3)),
        torch.linspace(0, 1j, 3),
        torch.logspace(0, 3, 4, base=2),
        torch.eye(2, 3, dtype=torch.bool),
        torch.eye(0),
    ],
    "triangles": [f(3, n, k) for f in (torch.tril_indices, torch.triu_indices) for n in (0, 1, 4) for k in (-5, -1, 0, 2)],
}
windows = [torch.hann_window, torch.hamming_window, torch.blackman_window, torch.bartlett_window, torch.kaiser_window]
result["windows"] = [make(n, periodic) for make in windows for n in (0, 1, 2, 7) for periodic in (True, False)]
result["coefficients"] = [torch.hamming_window(5, True, 0.6, 0.3), torch.kaiser_window(5, False, 3, dtype=torch.float64)]

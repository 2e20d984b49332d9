import math

import torch

result = [
    torch.empty(2).fill_(math.nan),
    torch.zeros(2, dtype=torch.float64).data.fill_(float("nan")),
    torch.nn.init.constant_(torch.nn.Linear(2, 2).bias, torch.nan),
]

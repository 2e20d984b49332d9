"""The neighbours of complex32 that have a dtype in Paddle."""

import torch

x, unit = torch.tensor([0.1, 2.0]).half(), torch.tensor(1j)
result = [x == 0.1 + 0j, x != unit, x * unit[None], x[0] * unit, x.bfloat16() * 1j, torch.float_power(x, 1j)]

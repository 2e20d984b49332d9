import math

import torch

x = torch.arange(24.0).view(2, 3, 4)
result = [x.flatten(), x.flatten(1), x.flatten(0, 1), x.flatten(-2, -2), x[0, 0, 0].flatten(), x[:, :0].flatten(1)]
result += [x[0, 0].t(), x[0, 0, 0].t(), x[None, :, None].squeeze(0, 2), x.transpose(-1, 0).flatten(1)]

sides = torch.arange(1.0, 200.0)[:, None] * torch.tensor([3.0, 4.0])
odd = torch.tensor([[math.inf, 1.0], [math.nan, math.inf], [0.0, -0.0]])
result += [sides.norm(dim=1) == sides[:, 0] / 3 * 5, odd.norm(dim=-1), x.norm(), x.norm(2, (0, 1, 2), keepdim=True)]
result += [x.norm(dim=(2, 0)), x.double().transpose(0, 2).norm(dim=1, keepdim=True)]

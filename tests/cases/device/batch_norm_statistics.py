"""cuDNN stores an unbiased variance where the CPU's kernel stores a biased one."""

import torch
from torch import nn

device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
x = torch.linspace(-2, 3, 24, device=device).sin().view(2, 3, 2, 2)
layer, flat = nn.BatchNorm2d(3).to(device), nn.BatchNorm1d(12, momentum=None).to(device)
outputs = [layer(x), layer(x * 50), flat(x.flatten(1)), layer.eval()(x), nn.functional.group_norm(x[:, :, 0, 0], 3)]
result = [outputs[:4], outputs[4].abs().max() < 1e-3, layer.state_dict(), flat.state_dict()]

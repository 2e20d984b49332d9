"""Eikonal terms and gradient penalties differentiate `grid_sample` twice."""
import itertools

import numpy as np
import torch
import torch.nn.functional as F

rng = np.random.default_rng(0)
result = []
for axes, padding, align in itertools.product((2, 3), ("zeros", "border"), (False, True)):
    volume = torch.tensor(rng.normal(size=(2, 2, 3, 4, 5)[: axes + 2]), requires_grad=True)
    grid = torch.tensor(rng.uniform(-1.3, 1.3, (2, *[2] * axes, axes)), requires_grad=True)
    loss = F.grid_sample(volume, grid, padding_mode=padding, align_corners=align).square().sum()
    first = torch.autograd.grad(loss, (volume, grid), create_graph=True)
    result.append([first, torch.autograd.grad(sum(each.square().sum() for each in first), (volume, grid))])

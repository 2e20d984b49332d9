import copy

import torch

xs, ys = torch.arange(3.0), torch.arange(2.0)
across, down = torch.meshgrid(xs, ys, indexing="xy")
kept = copy.deepcopy(across), across.clone()
xs.mul_(2)
ys[1] = 7
result = [across.clone(), down.clone(), kept]
across[0, 1] = -1
result += [xs, across]

"""Where the CPU looks at the values to choose a kernel, a card gets the same answer without looking."""

import math

import torch
import torch.nn.functional as F

device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
lowest = torch.finfo(torch.float32).min
x = torch.tensor([[[-math.inf, lowest, math.nan, math.inf, -math.inf, -math.inf, 1, 2]]], device=device)
x.requires_grad_()
pooled, places = F.max_pool1d(x, 2, return_indices=True)
pooled.backward(torch.ones_like(pooled))
scores = torch.tensor([[0, -200, -math.inf]], device=device, requires_grad=True)
loss = F.cross_entropy(scores, torch.tensor([1], device=device))
loss.backward()
flat = torch.tensor([-1.0, 4.0], device=device, requires_grad=True)
(F.relu(flat * 1, inplace=True).sqrt() + F.relu6(flat).sqrt()).sum().backward()
result = [pooled, places, x.grad, loss, scores.grad, scores.softmax(1) == 0, scores.exp() == 0, flat.grad, x.relu()]
result += [x.view(4, 2).amax(1)[[0, 2]], x[0, 0, 4:6].max(), (-x.view(4, 2)).amin(1)[2]]
result += [F.layer_norm(torch.arange(8.0, device=device) / 8 + 512, [8])]

"""Results too small for `log(1 + exp(x))`, and losses against infinite targets that the program masks out."""
import math

import torch
import torch.nn.functional as F

result = []
for dtype in (torch.float32, torch.float64):
    x = torch.tensor([-40.0, -20.0, -13.0, -6.0, -5.0, 0.0, 100.0], dtype=dtype, requires_grad=True)
    logs = torch.stack([F.softplus(x).log(), F.softplus(x, beta=2).log(), (-F.logsigmoid(-x)).log()])
    logs.sum().backward()
    result += [logs, x.grad]

target = torch.tensor([math.inf, 0.25, -math.inf, 4.0])
for loss in (F.l1_loss, F.smooth_l1_loss, F.huber_loss):
    x = torch.zeros(4, requires_grad=True)
    loss(x, target, reduction="none")[target.isfinite()].sum().backward()
    result.append(x.grad)

"""A row that holds NaN or infinity, and is masked out after its L1 norm is taken, gets no gradient."""

import math

import torch
import torch.nn.functional as F

target = torch.tensor([[0.5, math.nan], [math.inf, 1.0], [2.0, -1.0]])
result = [F.normalize(target)]
for distance in (lambda x: (x - target).norm(1, dim=1), lambda x: F.pairwise_distance(x, target, p=1)):
    prediction = torch.ones(3, 2, requires_grad=True)
    errors = distance(prediction)
    errors[errors.isfinite()].sum().backward()
    result.append(prediction.grad)

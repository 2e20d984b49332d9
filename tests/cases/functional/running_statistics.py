import math

import torch
import torch.nn.functional as F

result = []
for shape in ((5, 3), (4, 3, 5), (2, 3, 4, 1), (2, 3, 1, 2, 2, 2)):
    x = torch.sin(torch.arange(math.prod(shape) * 1.0)).reshape(shape) * 3 + 1
    for eps in (1e-5, 1e-3, 0.3):
        mean, variance = torch.zeros(3), torch.ones(3)
        result.append([F.batch_norm(x, mean, variance, training=True, momentum=0.3, eps=eps), mean, variance])
        result.append(F.batch_norm(x, mean, variance, eps=eps))
        result.append(torch.native_batch_norm(x, None, None, mean, variance, True, 0.5, eps))
        if len(shape) > 2:
            mean, variance = torch.zeros(3), torch.ones(3)
            result.append([F.instance_norm(x, mean, variance, eps=eps), mean, variance])

import math

import torch

values = [0, 3, -2, 0.5, -0.0, math.nan, True]
dtypes = [torch.bool, torch.uint8, torch.int64, torch.float16, torch.bfloat16, torch.float32, torch.complex64]
result = []
for dtype in dtypes:
    for value in values if dtype.is_floating_point or dtype.is_complex else [0, 3, True]:
        x = torch.tensor([[9, value]]).to(dtype)[:, 1]
        result += [bool(x), bool(x[0])]
        if not dtype.is_complex:
            result += [float(x), int(x.nan_to_num())]
result += [int(torch.tensor(2**62 + 1)), "abc"[torch.tensor(1)], torch.arange(6.0).view(2, 3).mean(dim=(0, 1), keepdim=True)]

scores = torch.tensor([[1.0, 2.0, 3.0], [0.0, -30.0, 20.0]])
result += [torch.log_softmax(scores, 1), torch.log_softmax(scores * 9, 1), torch.log_softmax(scores.t(), 0)]

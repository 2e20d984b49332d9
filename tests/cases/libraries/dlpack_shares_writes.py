import numpy as np
import torch
from torch.utils.dlpack import from_dlpack, to_dlpack

trained = torch.ones(3, requires_grad=True)
result = []
for share in (torch.from_dlpack, lambda tensor: from_dlpack(to_dlpack(tensor))):
    for written in (0, 1):
        source = torch.arange(3.0)
        pair = [source, share(source)]
        pair[written] += trained
        result += pair

array = np.arange(3, dtype=np.float32)
torch.from_dlpack(array).add_(trained)

base = torch.arange(3.0)
expanded = base.expand(2, 3)
torch.from_dlpack(base).add_(1)
torch.from_dlpack(base, copy=True).add_(1)
result += [array, expanded]

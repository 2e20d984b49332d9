import torch
from torch.utils._foreach_utils import _group_tensors_by_device_and_dtype

single, double = torch.ones(1), torch.ones(2).double()
groups = _group_tensors_by_device_and_dtype([[single, double, single * 2], [None, double, single], []], True)
result = [groups[single.device, dtype] for dtype in (torch.float32, torch.float64)], len(groups)

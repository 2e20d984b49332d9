import copy

import torch
from torch._utils import _flatten_dense_tensors, _unflatten_dense_tensors

x = torch.arange(6.0)
result = [x.resize(2, 3), x.resize_as(torch.ones(3, 2)), torch.get_device(x), torch.hardshrink(x, 2.0)]
result += [torch.prelu(x - 3, torch.tensor([0.5])), [torch.typename(each) for each in (x, x.long(), 1, dict)]]
labels = torch.tensor([[3, 5], [5, 3]])
labels[0].apply_({3: 0, 5: 1}.get)
result.append(labels)

flat = _flatten_dense_tensors([x, x.view(2, 3).t()])
result += [flat, _unflatten_dense_tensors(flat, [x.view(3, 2), x]), copy.deepcopy(x.dtype) is torch.float32]
for convert in (float, int, range):
    try:
        convert(x)
    except (TypeError, ValueError) as error:
        result.append(type(error).__name__)

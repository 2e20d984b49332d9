import torch

dtypes = [torch.bool, torch.uint8, torch.int8, torch.int64, torch.bfloat16, torch.float64, torch.complex64]
tensors = [torch.tensor([1, 3, 100]).to(dtype) for dtype in dtypes]
operands = [*tensors, *(tensor[1] for tensor in tensors), True, 3, 0.25]
result = [[f(x, y) for x in tensors for y in operands] for f in (torch.add, torch.mul, torch.div, torch.eq)]

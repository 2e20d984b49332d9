"""grouped_mm for each pair of ranks, with an empty group."""
import torch
import torch.nn.functional as F

offsets = torch.tensor([4, 4, 12], dtype=torch.int32)
result = []
for shapes in [((12, 8), (3, 8, 4)), ((3, 4, 8), (8, 12)), ((4, 12), (12, 8)), ((3, 4, 8), (3, 8, 4))]:
    a, b = (torch.arange(float(torch.Size(shape).numel())).sin().reshape(shape).requires_grad_() for shape in shapes)
    product = F.grouped_mm(a, b, offs=None if a.ndim == b.ndim == 3 else offsets)
    product.square().sum().backward()
    result.append((product, a.grad, b.grad))

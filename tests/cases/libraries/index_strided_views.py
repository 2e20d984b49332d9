"""An index tensor after a slice, on views that are not contiguous, as in kornia's conv_quad_interp3d."""
import torch

picks, mask = torch.tensor([2, 0]), torch.tensor([True, False, True, True])
views = {
    "permuted": lambda x: x.permute(2, 0, 1),
    "sliced": lambda x: x[:, 1:],
    "stepped": lambda x: x[..., ::2],
}
result = {}
for name, view in views.items():
    base = torch.arange(120.0).reshape(4, 5, 6).requires_grad_()
    x = view(base)
    found = [x[:, picks], x[:, :, (2, 1)], x[..., [2, 1]], x[:, picks, picks], x[1:3, picks], x[picks]]
    sum(each.square().sum() for each in found).backward()
    result[name] = found, base.grad
matrix = torch.arange(12.0).reshape(4, 3)
result["transposed"] = matrix.t()[:, picks], matrix.T[:, mask]

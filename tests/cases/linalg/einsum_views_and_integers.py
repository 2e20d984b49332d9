"""An einsum that sums nothing is a view, and one that sums outside a product widens integers."""
import torch

x = torch.arange(9.0).view(3, 3).requires_grad_()
result = []
for equation in ("ii->i", "ij->ji", "ij->ij"):
    y = x * 1
    view = torch.einsum(equation, y)
    view[0].mul_(3)
    result += [view is y, y, torch.autograd.grad(y.sum(), x)]
(slope,) = torch.autograd.grad(torch.einsum("ii", x) ** 2, x, create_graph=True)
result.append(torch.autograd.grad(slope.sum(), x))

pixels = torch.tensor([[200, 1], [2, 100]], dtype=torch.uint8)
result += [torch.einsum(equation, each) for equation in ("ii", "ij->i", "ij->ji") for each in (pixels, pixels > 1)]
result += [torch.einsum(equation, pixels.int(), pixels.int()) for equation in ("ij,jk->ik", "ij,kl->ik")]
result += [torch.einsum("ij->i", pixels[:, :width]) for width in (0, 1)]

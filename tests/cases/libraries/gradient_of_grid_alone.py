"""Optimising a warp of a fixed image. Paddle's kernel crashes when the image's gradient is not asked for."""
import torch
import torch.nn.functional as F

result = []
for axes in (2, 3):
    for image_varies in (False, True):
        image = torch.arange(3.0**axes).cos().view(1, 1, *[3] * axes).requires_grad_(image_varies)
        grid = torch.arange(2.0**axes * axes).add(0.3).sin().view(1, *[2] * axes, axes).requires_grad_()
        warped = F.grid_sample(image, grid, align_corners=False)
        result += [warped, torch.autograd.grad(warped.square().sum(), grid, retain_graph=True)]
        warped.sum().backward()
        result += [image.grad, grid.grad]

"""Means over many float32 values, along which Paddle's own kernels drift."""
import torch
import torch.nn.functional as F

images = torch.full((2, 3, 512, 512), 0.3)
zeros, row = torch.zeros_like(images), images.view(1, -1)

result = [
    F.mse_loss(images, zeros),
    F.l1_loss(images, zeros),
    F.binary_cross_entropy_with_logits(images, images),
    F.multilabel_soft_margin_loss(row, row),
    F.adaptive_avg_pool2d(images, 1),
    F.rms_norm(images, (3, 512, 512))[0, 0, 0, :2],
]

"""Reading, changing and assigning .grad, and a gradient penalty through in-place activations."""
import torch
from torch import nn

w = torch.tensor([1.0, 2.0, 3.0], requires_grad=True)
kept = []
for step in range(4):
    (w * w).sum().backward()
    kept.append(w.grad)
    w.grad.mul_(0.5)
    w.grad += 1
    w.data -= 0.1 * w.grad
    if step == 0:
        w.grad = None
    elif step == 1:
        w.grad = torch.ones(3)
    elif step == 2:
        w.grad.zero_()

critic = nn.Sequential(
    nn.Conv2d(1, 2, 2), nn.InstanceNorm2d(2, affine=True), nn.LeakyReLU(0.2, inplace=True), nn.Flatten(), nn.Linear(8, 1)
)
for parameter in critic.parameters():
    parameter.data = torch.linspace(-1, 2, parameter.numel()).reshape(parameter.shape)
images = (torch.arange(18.0).reshape(2, 1, 3, 3).sin()).requires_grad_()
scores = critic(images)
scores += images.mean()
(slopes,) = torch.autograd.grad(scores, images, torch.ones_like(scores), create_graph=True)
((slopes.flatten(1).norm(dim=1) - 1) ** 2).mean().backward()

result = [w, kept, w.grad.requires_grad, slopes, critic[0].weight.grad, critic[4].weight.grad]

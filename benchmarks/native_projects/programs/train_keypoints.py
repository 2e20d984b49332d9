"""Locate two blobs in an image by taking the expectation of a heatmap."""

import argparse

import dsntnn
import torch
from torch import nn, optim


class Locator(nn.Module):
    def __init__(self, points):
        super().__init__()
        self.features = nn.Sequential(
            nn.Conv2d(points, 12, 5, padding=2),
            nn.GroupNorm(3, 12),
            nn.LeakyReLU(0.1),
            nn.Conv2d(12, points, 3, padding=2, dilation=2, bias=False),
        )

    def forward(self, images):
        maps = dsntnn.flat_softmax(self.features(images))
        return dsntnn.dsnt(maps), maps


def sample(count, side):
    points = torch.empty(count, 2, 2).uniform_(-0.8, 0.8)
    images = dsntnn.make_gauss(points, (side, side), sigma=2.0, normalize=False)
    return images + 0.05 * torch.randn_like(images), points


parser = argparse.ArgumentParser()
parser.add_argument("--batch-size", type=int, default=6)
parser.add_argument("--length", type=int, default=24, help="image side")
parser.add_argument("--seed", type=int, default=0)
args = parser.parse_args()
torch.manual_seed(args.seed)

model = Locator(2)
optimizer = optim.RMSprop(model.parameters(), lr=1e-3)
for step in range(5):
    images, points = sample(args.batch_size, args.length)
    found, maps = model(images)
    visible = (torch.rand(args.batch_size, 2) > 0.1).float()
    distance = dsntnn.euclidean_losses(found, points)
    loss = dsntnn.average_loss(distance + dsntnn.js_reg_losses(maps, points, sigma_t=1.0), visible)
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    print(step, round(loss.item(), 4))

model.eval()
with torch.no_grad():
    images, points = sample(args.batch_size, args.length)
    size = images.shape[-2:]
    found = dsntnn.normalized_to_pixel_coordinates(model(images)[0], size)
    error = (found - dsntnn.normalized_to_pixel_coordinates(points, size)).norm(dim=-1)
print(f"mean error {error.mean():.3f} pixels")

"""Classify stripes by their direction with a narrow EfficientNet."""

import argparse

import torch
from efficientnet_pytorch import EfficientNet
from torch import nn

parser = argparse.ArgumentParser()
parser.add_argument("--batch-size", type=int, default=4)
parser.add_argument("--length", type=int, default=32, help="image side")
parser.add_argument("--seed", type=int, default=0)
args = parser.parse_args()
torch.manual_seed(args.seed)

device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
model = EfficientNet.from_name(
    "efficientnet-b0", num_classes=2, image_size=args.length, width_coefficient=0.25, depth_coefficient=0.3
).to(device)
criterion = nn.CrossEntropyLoss()
optimizer = torch.optim.SGD(model.parameters(), lr=0.01, momentum=0.9, weight_decay=1e-5)
scheduler = torch.optim.lr_scheduler.StepLR(optimizer, step_size=2, gamma=0.5)


def stripes():
    labels = torch.randint(2, (args.batch_size,))
    wave = torch.linspace(0, 20, args.length).sin().expand(args.length, -1)
    images = torch.stack([wave, wave.t()])[labels].unsqueeze(1) + torch.randn(
        args.batch_size, 3, args.length, args.length
    )
    return images.to(device), labels.to(device)


for step in range(3):
    images, labels = stripes()
    loss = criterion(model(images), labels)
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    scheduler.step()
    print(f"step {step}: loss {loss.item():.4f}")

model.eval()
with torch.no_grad():
    images, labels = stripes()
    print(f"loss {criterion(model(images), labels).item():.4f}")

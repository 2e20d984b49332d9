"""Train a many-branched classifier with mixup, then fold its branches for inference."""

import argparse

import numpy as np
import torch
from mobileone_pytorch._mobileone_network import MobileOneNetwork
from torch import nn

CLASSES = 6

parser = argparse.ArgumentParser()
parser.add_argument("--batch-size", type=int, default=8)
parser.add_argument("--length", type=int, default=32, help="image side")
parser.add_argument("--seed", type=int, default=0)
args = parser.parse_args()
np.random.seed(args.seed)
torch.manual_seed(args.seed)
device = torch.device("cuda" if torch.cuda.is_available() else "cpu")


def make_batch():
    labels = torch.randint(CLASSES, (args.batch_size,), device=device)
    images = torch.randn(args.batch_size, 3, args.length, args.length, device=device)
    return images + 0.2 * labels.reshape(-1, 1, 1, 1), labels


model = MobileOneNetwork(
    ks=[2] * 6,
    out_channels=[8, 8, 12, 12, 16, 16],
    num_blocks=[1, 2, 1, 1, 1, 1],
    strides=[2, 2, 2, 1, 1, 1],
    num_classes=CLASSES,
).to(device)
criterion = nn.CrossEntropyLoss()
optimizer = torch.optim.SGD(model.parameters(), lr=0.02, momentum=0.9, weight_decay=1e-4)
scheduler = torch.optim.lr_scheduler.LinearLR(optimizer, start_factor=0.25, total_iters=3)

for step in range(4):
    images, labels = make_batch()
    share, order = np.random.beta(0.8, 0.8), torch.randperm(images.size(0))
    logits = model(share * images + (1 - share) * images[order])
    loss = share * criterion(logits, labels) + (1 - share) * criterion(logits, labels[order])
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    scheduler.step()
    print(f"step {step}: loss {loss.item():.4f}")

model.eval()
with torch.no_grad():
    folded = model.reparametrize().to(device).eval()
    images, labels = make_batch()
    print(f"loss {criterion(model(images), labels).item():.4f}, folded {criterion(folded(images), labels).item():.4f}")

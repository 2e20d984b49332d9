"""Classify images with a small shifted-window transformer."""

import argparse

import torch
from swin_transformer_pytorch import SwinTransformer
from torch import nn

parser = argparse.ArgumentParser()
parser.add_argument("--batch-size", type=int, default=4)
parser.add_argument("--length", type=int, default=32, help="image side, a multiple of 32")
parser.add_argument("--seed", type=int, default=0)
args = parser.parse_args()
torch.manual_seed(args.seed)

CLASSES, STEPS = 10, 5
colours = torch.randn(CLASSES, 3, 1, 1)


def make_batch():
    labels = torch.randint(0, CLASSES, (args.batch_size,))
    return colours[labels] + torch.randn(args.batch_size, 3, args.length, args.length), labels


model = SwinTransformer(
    hidden_dim=12,
    layers=(2, 2, 2, 2),
    heads=(1, 2, 2, 4),
    head_dim=8,
    num_classes=CLASSES,
    window_size=4,
    downscaling_factors=(2, 2, 2, 1),
)
criterion = nn.CrossEntropyLoss(label_smoothing=0.1)
optimizer = torch.optim.AdamW(model.parameters(), lr=1e-3, weight_decay=0.05)
scheduler = torch.optim.lr_scheduler.CosineAnnealingLR(optimizer, T_max=STEPS)

for step in range(STEPS):
    images, labels = make_batch()
    loss = criterion(model(images), labels)
    optimizer.zero_grad(set_to_none=True)
    loss.backward()
    nn.utils.clip_grad_norm_(model.parameters(), 5.0)
    optimizer.step()
    scheduler.step()
    print(f"step {step}: loss {loss.item():.4f}, lr {scheduler.get_last_lr()[0]:.2e}")

model.eval()
with torch.no_grad():
    images, labels = make_batch()
    hits = model(images).topk(3, dim=1).indices.eq(labels.view(-1, 1))
print(f"top-1 {hits[:, 0].float().mean().item():.3f}, top-3 {hits.any(dim=1).float().mean().item():.3f}")

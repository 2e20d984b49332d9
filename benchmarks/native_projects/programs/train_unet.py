"""Segment bright discs in noisy images."""

import argparse

import torch
import torch.nn.functional as F
from torch.utils.data import DataLoader, Dataset
from unet import UNet2D


class Discs(Dataset):
    def __init__(self, count, side):
        axis = torch.linspace(0, 1, side)
        rows, columns = torch.meshgrid(axis, axis, indexing="ij")
        centres = torch.rand(count, 2, 1, 1)
        self.masks = (rows - centres[:, 0]) ** 2 + (columns - centres[:, 1]) ** 2 < 0.09
        self.images = self.masks.float().unsqueeze(1) + 0.3 * torch.randn(count, 1, side, side)

    def __len__(self):
        return len(self.images)

    def __getitem__(self, index):
        return self.images[index], self.masks[index].long()


def dice(logits, masks):
    foreground = logits.softmax(dim=1)[:, 1]
    overlap = (foreground * masks).sum(dim=(1, 2))
    return ((2 * overlap + 1) / (foreground.sum(dim=(1, 2)) + masks.sum(dim=(1, 2)) + 1)).mean()


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--batch-size", type=int, default=4)
    parser.add_argument("--length", type=int, default=32, help="image side")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    torch.manual_seed(args.seed)
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")

    train_loader = DataLoader(Discs(5 * args.batch_size, args.length), batch_size=args.batch_size, shuffle=True)
    test_loader = DataLoader(Discs(2 * args.batch_size, args.length), batch_size=args.batch_size)
    model = UNet2D(num_encoding_blocks=3, out_channels_first_layer=8, normalization="batch", padding=1, dropout=0.1)
    model = model.to(device)
    optimizer = torch.optim.Adam(model.parameters(), lr=1e-3)

    model.train()
    for step, (images, masks) in enumerate(train_loader):
        images, masks = images.to(device), masks.to(device)
        logits = model(images)
        loss = F.cross_entropy(logits, masks) + 1 - dice(logits, masks)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        print(f"step {step}: loss {loss.item():.4f}")

    model.eval()
    with torch.no_grad():
        scores = [dice(model(images.to(device)), masks.to(device)).item() for images, masks in test_loader]
    print(f"dice {sum(scores) / len(scores):.4f}")


if __name__ == "__main__":
    main()

"""Forecast a seasonal series one step ahead with a causal convolutional network, and resume from a checkpoint."""

import argparse

import numpy as np
import torch
from pytorch_tcn import TCN
from torch import nn
from torch.utils.data import DataLoader, Dataset, random_split


class Windows(Dataset):
    def __init__(self, series, length):
        self.series, self.length = series.astype(np.float32), length

    def __len__(self):
        return len(self.series) - self.length

    def __getitem__(self, start):
        window = self.series[start : start + self.length + 1]
        return window[:-1], window[1:]


def build():
    model = TCN(2, [8, 8, 8], kernel_size=3, use_skip_connections=True, input_shape="NLC", output_projection=2)
    return model, torch.optim.Adam(model.parameters(), lr=3e-3)


def train(model, optimizer, loader):
    model.train()
    for past, future in loader:
        optimizer.zero_grad()
        loss = nn.functional.mse_loss(model(past), future)
        loss.backward()
        optimizer.step()
        print(f"loss {loss.item():.4f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--batch-size", type=int, default=8)
    parser.add_argument("--length", type=int, default=24, help="steps in a window")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    np.random.seed(args.seed)
    torch.manual_seed(args.seed)

    time = np.arange(4 * args.batch_size + args.length)
    series = np.stack([np.sin(time / 3), np.cos(time / 7)], axis=1) + np.random.normal(0, 0.1, (len(time), 2))
    train_set, test_set = random_split(Windows(series, args.length), [3 * args.batch_size, args.batch_size])
    loader = DataLoader(train_set, batch_size=args.batch_size, shuffle=True, drop_last=True)

    model, optimizer = build()
    train(model, optimizer, loader)
    torch.save({"epoch": 1, "model": model.state_dict(), "optimizer": optimizer.state_dict()}, "tcn.pt")

    model, optimizer = build()
    checkpoint = torch.load("tcn.pt")
    model.load_state_dict(checkpoint["model"])
    optimizer.load_state_dict(checkpoint["optimizer"])
    train(model, optimizer, loader)

    model.eval()
    with torch.no_grad():
        past, future = next(iter(DataLoader(test_set, batch_size=args.batch_size)))
        print(f"MAE {(model(past) - future)[:, -1].abs().mean().item():.4f}")

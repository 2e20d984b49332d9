"""A small causal Transformer that learns to continue arithmetic sequences."""

import math

import numpy as np
import torch
from torch import nn

VOCABULARY, LENGTH = 16, 10


def make_batch(rng, size=32):
    starts, strides = rng.integers(VOCABULARY, size=(size, 1)), rng.integers(1, 3, size=(size, 1))
    tokens = torch.from_numpy((starts + strides * np.arange(LENGTH + 1)) % VOCABULARY)
    return tokens[:, :-1], tokens[:, 1:]


class Model(nn.Module):
    def __init__(self, width=32, heads=4, depth=2):
        super().__init__()
        self.embedding = nn.Embedding(VOCABULARY, width)
        angles = torch.arange(LENGTH)[:, None] * torch.exp(torch.arange(0, width, 2) * -math.log(1000) / width)
        self.register_buffer("positions", torch.cat([angles.sin(), angles.cos()], dim=1))
        layer = nn.TransformerEncoderLayer(width, heads, 2 * width, dropout=0.0, activation="gelu", batch_first=True)
        self.encoder = nn.TransformerEncoder(layer, depth)
        self.head = nn.Linear(width, VOCABULARY)

    def forward(self, tokens):
        length = tokens.size(1)
        mask = nn.Transformer.generate_square_subsequent_mask(length)
        return self.head(self.encoder(self.embedding(tokens) + self.positions[:length], mask))


def train(model, steps=40):
    """Returns the loss of each step."""
    rng = np.random.default_rng(0)
    criterion = nn.CrossEntropyLoss(label_smoothing=0.05)
    optimizer = torch.optim.AdamW(model.parameters(), lr=1e-2)
    warmup = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda step: min(1, (step + 1) / 5))
    losses = []
    for step in range(steps):
        tokens, targets = make_batch(rng)
        loss = criterion(model(tokens).transpose(1, 2), targets)
        optimizer.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimizer.step()
        warmup.step()
        losses.append(loss.item())
        if step % 10 == 9:
            print(f"step {step + 1}: loss {losses[-1]:.4f}")
    return losses


if __name__ == "__main__":
    torch.manual_seed(0)
    train(Model())

"""BERT with attention written out, on padded sentences."""

import torch
import torch.nn.functional as F
from steps import inference
from torch import nn

WORDS, WIDTH, HEADS, LENGTH = 4000, 384, 12, 128


class Layer(nn.Module):
    def __init__(self):
        super().__init__()
        self.query, self.key, self.value, self.out = (nn.Linear(WIDTH, WIDTH) for _ in range(4))
        self.widen, self.narrow = nn.Linear(WIDTH, 4 * WIDTH), nn.Linear(4 * WIDTH, WIDTH)
        self.norm1, self.norm2 = nn.LayerNorm(WIDTH), nn.LayerNorm(WIDTH)

    def heads(self, x):
        return x.view(x.size(0), x.size(1), HEADS, -1).permute(0, 2, 1, 3)

    def forward(self, x, mask):
        q, k, v = self.heads(self.query(x)), self.heads(self.key(x)), self.heads(self.value(x))
        scores = torch.matmul(q, k.transpose(-1, -2)) / (WIDTH // HEADS) ** 0.5 + mask
        context = torch.matmul(F.softmax(scores, dim=-1), v).permute(0, 2, 1, 3).contiguous().view(x.shape)
        x = self.norm1(x + self.out(context))
        return self.norm2(x + self.narrow(F.gelu(self.widen(x))))


class Bert(nn.Module):
    def __init__(self):
        super().__init__()
        self.words, self.positions = nn.Embedding(WORDS, WIDTH), nn.Embedding(LENGTH, WIDTH)
        self.layers = nn.ModuleList(Layer() for _ in range(4))

    def forward(self, tokens, present):
        x = self.words(tokens) + self.positions(torch.arange(LENGTH))
        mask = (1.0 - present[:, None, None, :]) * torch.finfo(x.dtype).min
        for layer in self.layers:
            x = layer(x, mask)
        return (x * present.unsqueeze(-1)).sum(1) / present.sum(1, keepdim=True)


def infer():
    present = torch.arange(LENGTH) < torch.tensor([[128], [100], [90], [60]])
    return inference(Bert(), torch.randint(WORDS, (4, LENGTH)), present.float())

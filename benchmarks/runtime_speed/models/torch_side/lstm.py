"""A two-layer LSTM language model."""

import torch
from steps import training
from torch import nn

WORDS = 2000


class Recurrent(nn.Module):
    def __init__(self):
        super().__init__()
        self.words = nn.Embedding(WORDS, 256)
        self.lstm = nn.LSTM(256, 256, 2, batch_first=True)
        self.head = nn.Linear(256, WORDS)

    def forward(self, tokens):
        states, _ = self.lstm(self.words(tokens))
        return self.head(states).reshape(-1, WORDS)


def train():
    model = Recurrent()
    optimizer = torch.optim.Adam(model.parameters(), lr=1e-4)
    return training(model, optimizer, torch.randint(WORDS, (20, 35)), torch.randint(WORDS, (700,)))

"""A speech recogniser: a bidirectional GRU, and greedy decoding with additive attention."""

import torch
import torch.nn.functional as F
from steps import inference
from torch import nn

LETTERS, WIDTH = 500, 192


class Recogniser(nn.Module):
    def __init__(self):
        super().__init__()
        self.stem = nn.Conv1d(80, WIDTH, 5, 2, 2)
        self.listener = nn.GRU(WIDTH, WIDTH // 2, 2, batch_first=True, bidirectional=True)
        self.letters, self.speller = nn.Embedding(LETTERS, WIDTH), nn.LSTMCell(2 * WIDTH, WIDTH)
        self.keys, self.query, self.score = nn.Linear(WIDTH, WIDTH), nn.Linear(WIDTH, WIDTH), nn.Linear(WIDTH, 1)
        self.head = nn.Linear(2 * WIDTH, LETTERS)

    def forward(self, frames):
        memory, _ = self.listener(F.relu(self.stem(frames)).transpose(1, 2))
        keys, context, state = self.keys(memory), memory.mean(1), None
        letters = [torch.zeros(len(frames), dtype=torch.long)]
        for _ in range(40):
            state = self.speller(torch.cat([self.letters(letters[-1]), context], 1), state)
            weights = F.softmax(self.score(torch.tanh(keys + self.query(state[0]).unsqueeze(1))), 1)
            context = (weights * memory).sum(1)
            letters.append(self.head(torch.cat([state[0], context], 1)).argmax(1))
        return torch.stack(letters, 1)


def generate():
    return inference(Recogniser(), torch.randn(4, 80, 300))

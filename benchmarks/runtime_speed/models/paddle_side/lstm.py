"""A two-layer LSTM language model."""

import paddle
from paddle import nn
from steps import training

WORDS = 2000


class Recurrent(nn.Layer):
    def __init__(self):
        super().__init__()
        self.words = nn.Embedding(WORDS, 256)
        self.lstm = nn.LSTM(256, 256, 2)
        self.head = nn.Linear(256, WORDS)

    def forward(self, tokens):
        states, _ = self.lstm(self.words(tokens))
        return self.head(states).reshape([-1, WORDS])


def train():
    model = Recurrent()
    optimizer = paddle.optimizer.Adam(1e-4, parameters=model.parameters())
    return training(model, optimizer, paddle.randint(0, WORDS, (20, 35)), paddle.randint(0, WORDS, (700,)))

"""A speech recogniser: a bidirectional GRU, and greedy decoding with additive attention."""

import paddle
import paddle.nn.functional as F
from paddle import nn
from steps import inference

LETTERS, WIDTH = 500, 192


class Recogniser(nn.Layer):
    def __init__(self):
        super().__init__()
        self.stem = nn.Conv1D(80, WIDTH, 5, 2, 2)
        self.listener = nn.GRU(WIDTH, WIDTH // 2, 2, direction="bidirect")
        self.letters, self.speller = nn.Embedding(LETTERS, WIDTH), nn.LSTMCell(2 * WIDTH, WIDTH)
        self.keys, self.query, self.score = nn.Linear(WIDTH, WIDTH), nn.Linear(WIDTH, WIDTH), nn.Linear(WIDTH, 1)
        self.head = nn.Linear(2 * WIDTH, LETTERS)

    def forward(self, frames):
        memory, _ = self.listener(F.relu(self.stem(frames)).transpose([0, 2, 1]))
        keys, context, state = self.keys(memory), memory.mean(1), None
        letters = [paddle.zeros([len(frames)], "int64")]
        for _ in range(40):
            _, state = self.speller(paddle.concat([self.letters(letters[-1]), context], 1), state)
            weights = F.softmax(self.score(paddle.tanh(keys + self.query(state[0]).unsqueeze(1))), 1)
            context = (weights * memory).sum(1)
            letters.append(self.head(paddle.concat([state[0], context], 1)).argmax(1))
        return paddle.stack(letters, 1)


def generate():
    return inference(Recogniser(), paddle.randn([4, 80, 300]))

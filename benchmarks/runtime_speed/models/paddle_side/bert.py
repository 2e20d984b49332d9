"""BERT with attention written out, on padded sentences."""

import paddle
import paddle.nn.functional as F
from paddle import nn
from steps import inference

WORDS, WIDTH, HEADS, LENGTH = 4000, 384, 12, 128


class Layer(nn.Layer):
    def __init__(self):
        super().__init__()
        self.query, self.key, self.value, self.out = (nn.Linear(WIDTH, WIDTH) for _ in range(4))
        self.widen, self.narrow = nn.Linear(WIDTH, 4 * WIDTH), nn.Linear(4 * WIDTH, WIDTH)
        self.norm1, self.norm2 = nn.LayerNorm(WIDTH), nn.LayerNorm(WIDTH)

    def heads(self, x):
        return x.reshape([x.shape[0], x.shape[1], HEADS, -1]).transpose([0, 2, 1, 3])

    def forward(self, x, mask):
        q, k, v = self.heads(self.query(x)), self.heads(self.key(x)), self.heads(self.value(x))
        scores = paddle.matmul(q, k, transpose_y=True) / (WIDTH // HEADS) ** 0.5 + mask
        context = paddle.matmul(F.softmax(scores, axis=-1), v).transpose([0, 2, 1, 3]).reshape(x.shape)
        x = self.norm1(x + self.out(context))
        return self.norm2(x + self.narrow(F.gelu(self.widen(x))))


class Bert(nn.Layer):
    def __init__(self):
        super().__init__()
        self.words, self.positions = nn.Embedding(WORDS, WIDTH), nn.Embedding(LENGTH, WIDTH)
        self.layers = nn.LayerList(Layer() for _ in range(4))

    def forward(self, tokens, present):
        x = self.words(tokens) + self.positions(paddle.arange(LENGTH))
        mask = (1.0 - present[:, None, None, :]) * paddle.finfo(x.dtype).min
        for layer in self.layers:
            x = layer(x, mask)
        return (x * present.unsqueeze(-1)).sum(1) / present.sum(1, keepdim=True)


def infer():
    present = paddle.arange(LENGTH) < paddle.to_tensor([[128], [100], [90], [60]])
    return inference(Bert(), paddle.randint(0, WORDS, (4, LENGTH)), present.astype("float32"))

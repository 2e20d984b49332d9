"""A small GPT-2 with tied weights and clipped gradients."""

import paddle
import paddle.nn.functional as F
from paddle import nn

WORDS, WIDTH, HEADS, LENGTH = 4000, 256, 4, 128


class Block(nn.Layer):
    def __init__(self):
        super().__init__()
        self.norm1, self.norm2 = nn.LayerNorm(WIDTH), nn.LayerNorm(WIDTH)
        self.qkv, self.out = nn.Linear(WIDTH, 3 * WIDTH), nn.Linear(WIDTH, WIDTH)
        self.mlp = nn.Sequential(nn.Linear(WIDTH, 4 * WIDTH), nn.GELU(), nn.Linear(4 * WIDTH, WIDTH))

    def forward(self, x):
        batch, length, _ = x.shape
        parts = self.qkv(self.norm1(x)).split(3, axis=2)
        q, k, v = (part.reshape([batch, length, HEADS, -1]) for part in parts)
        y = F.scaled_dot_product_attention(q, k, v, is_causal=True)
        x = x + self.out(y.reshape([batch, length, WIDTH]))
        return x + self.mlp(self.norm2(x))


class GPT(nn.Layer):
    def __init__(self):
        super().__init__()
        self.words, self.positions = nn.Embedding(WORDS, WIDTH), nn.Embedding(LENGTH, WIDTH)
        self.blocks = nn.Sequential(*(Block() for _ in range(4)), nn.LayerNorm(WIDTH))

    def forward(self, tokens):
        x = self.blocks(self.words(tokens) + self.positions(paddle.arange(tokens.shape[1])))
        return paddle.matmul(x, self.words.weight, transpose_y=True)


def train():
    model, tokens = GPT(), paddle.randint(0, WORDS, (4, LENGTH + 1))
    optimizer = paddle.optimizer.AdamW(1e-4, parameters=model.parameters(), grad_clip=nn.ClipGradByGlobalNorm(1.0))

    def step():
        optimizer.clear_grad(set_to_zero=False)
        F.cross_entropy(model(tokens[:, :-1]).reshape([-1, WORDS]), tokens[:, 1:].reshape([-1])).backward()
        optimizer.step()

    return step

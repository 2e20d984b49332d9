"""Mamba, with its selective scan as a Python loop."""

import paddle
import paddle.nn.functional as F
from paddle import nn
from steps import training

WORDS, WIDTH, INNER, STATE, RANK = 1000, 128, 256, 16, 8


class Block(nn.Layer):
    def __init__(self):
        super().__init__()
        self.norm = nn.LayerNorm(WIDTH)
        self.widen, self.narrow = nn.Linear(WIDTH, 2 * INNER, bias_attr=False), nn.Linear(INNER, WIDTH, bias_attr=False)
        self.conv = nn.Conv1D(INNER, INNER, 4, padding=3, groups=INNER)
        self.select, self.to_delta = nn.Linear(INNER, RANK + 2 * STATE, bias_attr=False), nn.Linear(RANK, INNER)
        self.log_a = nn.Parameter(paddle.arange(1.0, STATE + 1).log().tile([INNER, 1]))
        self.skip = nn.Parameter(paddle.ones([INNER]))

    def forward(self, tokens):
        batch, length, _ = tokens.shape
        x, gate = self.widen(self.norm(tokens)).chunk(2, axis=-1)
        x = F.silu(self.conv(x.transpose([0, 2, 1]))[:, :, :length].transpose([0, 2, 1]))
        delta, b, c = self.select(x).split([RANK, STATE, STATE], axis=-1)
        delta = F.softplus(self.to_delta(delta))
        decay = paddle.exp(paddle.einsum("bld,dn->bldn", delta, -paddle.exp(self.log_a)))
        drive = paddle.einsum("bld,bln,bld->bldn", delta, b, x)
        state, outputs = paddle.zeros([batch, INNER, STATE]), []
        for at in range(length):
            state = decay[:, at] * state + drive[:, at]
            outputs.append(paddle.einsum("bdn,bn->bd", state, c[:, at]))
        return tokens + self.narrow((paddle.stack(outputs, 1) + x * self.skip) * F.silu(gate))


def train():
    model = nn.Sequential(nn.Embedding(WORDS, WIDTH), Block(), Block(), nn.Linear(WIDTH, WORDS), nn.Flatten(0, 1))
    optimizer = paddle.optimizer.Adam(1e-4, parameters=model.parameters())
    return training(model, optimizer, paddle.randint(0, WORDS, (2, 48)), paddle.randint(0, WORDS, (96,)))

"""WaveNet: gated, dilated, causal convolutions."""

import paddle
import paddle.nn.functional as F
from paddle import nn
from steps import training

LEVELS, WIDTH, LAYERS = 256, 48, 8


class WaveNet(nn.Layer):
    def __init__(self):
        super().__init__()
        self.levels, self.head = nn.Embedding(LEVELS, WIDTH), nn.Conv1D(WIDTH, LEVELS, 1)
        self.dilated = nn.LayerList(nn.Conv1D(WIDTH, 2 * WIDTH, 2, dilation=2**depth) for depth in range(LAYERS))
        self.mixing = nn.LayerList(nn.Conv1D(WIDTH, 2 * WIDTH, 1) for _ in range(LAYERS))

    def forward(self, samples):
        x, skips = self.levels(samples).transpose([0, 2, 1]), 0
        for depth, (dilated, mixing) in enumerate(zip(self.dilated, self.mixing)):
            signal, gate = dilated(F.pad(x, [2**depth, 0], data_format="NCL")).chunk(2, 1)
            residual, skip = mixing(paddle.tanh(signal) * F.sigmoid(gate)).chunk(2, 1)
            x, skips = x + residual, skips + skip
        return self.head(F.relu(skips)).transpose([0, 2, 1]).reshape([-1, LEVELS])


def train():
    model = WaveNet()
    optimizer = paddle.optimizer.Adam(1e-4, parameters=model.parameters())
    return training(model, optimizer, paddle.randint(0, LEVELS, (2, 2000)), paddle.randint(0, LEVELS, (4000,)))

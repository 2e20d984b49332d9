"""ConvNeXt: depthwise convolutions, with linear layers on channels-last data."""

import paddle
import paddle.nn.functional as F
from paddle import nn
from steps import training


class Block(nn.Layer):
    def __init__(self, width):
        super().__init__()
        self.conv, self.norm = nn.Conv2D(width, width, 7, padding=3, groups=width), nn.LayerNorm(width)
        self.widen, self.narrow = nn.Linear(width, 4 * width), nn.Linear(4 * width, width)
        self.gain = nn.Parameter(paddle.full((width,), 1e-2))

    def forward(self, x):
        y = self.norm(self.conv(x).transpose([0, 2, 3, 1]))
        return x + (self.gain * self.narrow(F.gelu(self.widen(y)))).transpose([0, 3, 1, 2])


def train():
    layers = [nn.Conv2D(3, 48, 4, 4)]
    for width in 48, 96, 192:
        layers += [Block(width), Block(width), nn.Conv2D(width, 2 * width, 2, 2)]
    model = nn.Sequential(*layers, nn.AdaptiveAvgPool2D(1), nn.Flatten(), nn.Linear(384, 100))
    optimizer = paddle.optimizer.AdamW(1e-4, parameters=model.parameters())
    return training(model, optimizer, paddle.randn([8, 3, 96, 96]), paddle.randint(0, 100, (8,)))

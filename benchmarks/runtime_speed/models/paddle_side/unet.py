"""The U-Net of a diffusion model."""

import paddle
import paddle.nn.functional as F
from paddle import nn
from steps import inference


class Residual(nn.Layer):
    def __init__(self, inputs, outputs):
        super().__init__()
        self.first = nn.Sequential(nn.GroupNorm(8, inputs), nn.Silu(), nn.Conv2D(inputs, outputs, 3, padding=1))
        self.second = nn.Sequential(nn.GroupNorm(8, outputs), nn.Silu(), nn.Conv2D(outputs, outputs, 3, padding=1))
        self.time, self.skip = nn.Linear(64, outputs), nn.Conv2D(inputs, outputs, 1)

    def forward(self, x, time):
        return self.second(self.first(x) + self.time(time)[:, :, None, None]) + self.skip(x)


class UNet(nn.Layer):
    def __init__(self):
        super().__init__()
        self.stem, self.head = nn.Conv2D(3, 32, 3, padding=1), nn.Conv2D(32, 3, 3, padding=1)
        self.down = nn.LayerList([Residual(32, 32), Residual(32, 64), Residual(64, 128)])
        self.qkv = nn.Conv2D(128, 384, 1)
        self.up = nn.LayerList([Residual(256, 64), Residual(128, 32), Residual(64, 32)])

    def forward(self, x, steps):
        angles = steps[:, None] * paddle.exp(paddle.arange(32.0) * -0.3)
        time, x, skips = paddle.concat([angles.sin(), angles.cos()], -1), self.stem(x), []
        for block in self.down:
            skips.append(block(x, time))
            x = F.avg_pool2d(skips[-1], 2)
        q, k, v = self.qkv(x).flatten(2).chunk(3, axis=1)
        weights = F.softmax(paddle.bmm(q.transpose([0, 2, 1]), k) * 128**-0.5, axis=-1)
        x = x + paddle.bmm(v, weights.transpose([0, 2, 1])).reshape(x.shape)
        for block in self.up:
            x = block(paddle.concat([F.interpolate(x, scale_factor=2.0), skips.pop()], 1), time)
        return self.head(x)


def infer():
    return inference(UNet(), paddle.randn([4, 3, 64, 64]), paddle.rand([4]) * 1000)

"""A vision transformer made of the framework's own encoder layers, with dropout."""

import paddle
from paddle import nn
from steps import training


class ViT(nn.Layer):
    def __init__(self):
        super().__init__()
        self.patches = nn.Conv2D(3, 192, 8, 8)
        self.summary = nn.Parameter(paddle.zeros([1, 1, 192]))
        self.positions = nn.Parameter(paddle.randn([1, 65, 192]) * 0.02)
        layers = [nn.TransformerEncoderLayer(192, 3, 768, 0.1, "gelu", normalize_before=True) for _ in range(4)]
        self.encoder = nn.Sequential(*layers, nn.LayerNorm(192))
        self.head = nn.Linear(192, 100)

    def forward(self, images):
        x = self.patches(images).flatten(2).transpose([0, 2, 1])
        x = paddle.concat([self.summary.expand([x.shape[0], -1, -1]), x], 1) + self.positions
        return self.head(self.encoder(x)[:, 0])


def train():
    model = ViT()
    optimizer = paddle.optimizer.AdamW(1e-4, parameters=model.parameters())
    return training(model, optimizer, paddle.randn([8, 3, 64, 64]), paddle.randint(0, 100, (8,)))

"""MobileNetV2."""

import paddle
from paddle import nn
from steps import training

STAGES = (1, 16, 1, 1), (6, 24, 2, 2), (6, 32, 3, 2), (6, 64, 4, 2), (6, 96, 3, 1), (6, 160, 3, 2), (6, 320, 1, 1)


def unit(inputs, outputs, size=1, stride=1, groups=1):
    conv = nn.Conv2D(inputs, outputs, size, stride, size // 2, groups=groups, bias_attr=False)
    return [conv, nn.BatchNorm2D(outputs), nn.ReLU6()]


class InvertedResidual(nn.Layer):
    def __init__(self, inputs, outputs, stride, expansion):
        super().__init__()
        wide = inputs * expansion
        layers = unit(inputs, wide) if expansion > 1 else []
        self.body = nn.Sequential(*layers, *unit(wide, wide, 3, stride, wide), *unit(wide, outputs)[:2])
        self.is_residual = stride == 1 and inputs == outputs

    def forward(self, x):
        return x + self.body(x) if self.is_residual else self.body(x)


def train():
    layers, width = unit(3, 32, 3, 2), 32
    for expansion, outputs, repeats, stride in STAGES:
        for index in range(repeats):
            layers.append(InvertedResidual(width, outputs, 1 if index else stride, expansion))
            width = outputs
    head = nn.AdaptiveAvgPool2D(1), nn.Flatten(), nn.Dropout(0.2), nn.Linear(1280, 100)
    model = nn.Sequential(*layers, *unit(width, 1280), *head)
    optimizer = paddle.optimizer.RMSProp(1e-5, parameters=model.parameters(), momentum=0.9)
    return training(model, optimizer, paddle.randn([8, 3, 96, 96]), paddle.randint(0, 100, (8,)))

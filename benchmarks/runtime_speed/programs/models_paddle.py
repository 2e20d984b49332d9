"""ResNet-18, a transformer and an LSTM language model, as they are written in Paddle."""

import paddle
import paddle.nn.functional as F
from paddle import nn

WORDS = 2000


class Block(nn.Layer):
    def __init__(self, inputs, outputs, stride):
        super().__init__()
        self.conv1 = nn.Conv2D(inputs, outputs, 3, stride, 1, bias_attr=False)
        self.bn1 = nn.BatchNorm2D(outputs)
        self.conv2 = nn.Conv2D(outputs, outputs, 3, 1, 1, bias_attr=False)
        self.bn2 = nn.BatchNorm2D(outputs)
        self.relu = nn.ReLU()
        self.shortcut = nn.Identity()
        if stride != 1:
            self.shortcut = nn.Sequential(
                nn.Conv2D(inputs, outputs, 1, stride, bias_attr=False), nn.BatchNorm2D(outputs)
            )

    def forward(self, x):
        out = self.bn2(self.conv2(self.relu(self.bn1(self.conv1(x)))))
        out = out + self.shortcut(x)
        return self.relu(out)


def resnet():
    layers = [nn.Conv2D(3, 64, 7, 2, 3, bias_attr=False), nn.BatchNorm2D(64), nn.ReLU(), nn.MaxPool2D(3, 2, 1)]
    for inputs, outputs, stride in (64, 64, 1), (64, 128, 2), (128, 256, 2), (256, 512, 2):
        layers += [Block(inputs, outputs, stride), Block(outputs, outputs, 1)]
    return nn.Sequential(*layers, nn.AdaptiveAvgPool2D(1), nn.Flatten(), nn.Linear(512, 100))


class Transformer(nn.Layer):
    def __init__(self):
        super().__init__()
        self.words = nn.Embedding(WORDS, 256)
        self.positions = nn.Embedding(128, 256)
        self.encoder = nn.TransformerEncoder(nn.TransformerEncoderLayer(256, 4, 1024), 4)
        self.head = nn.Linear(256, WORDS)

    def forward(self, tokens):
        length = tokens.shape[1]
        mask = paddle.triu(paddle.full((length, length), float("-inf")), 1)
        x = self.words(tokens) + self.positions(paddle.arange(length))
        return self.head(self.encoder(x, mask)).reshape([-1, WORDS])


class Recurrent(nn.Layer):
    def __init__(self):
        super().__init__()
        self.words = nn.Embedding(WORDS, 256)
        self.lstm = nn.LSTM(256, 256, 2)
        self.head = nn.Linear(256, WORDS)

    def forward(self, tokens):
        states, _ = self.lstm(self.words(tokens))
        return self.head(states).reshape([-1, WORDS])


def training(model, optimizer, inputs, targets, **options):
    optimizer = optimizer(1e-4, parameters=model.parameters(), **options)

    def step():
        optimizer.clear_grad(set_to_zero=False)
        F.cross_entropy(model(inputs), targets).backward()
        optimizer.step()

    return step


CASES = {
    "resnet": training(
        resnet(), paddle.optimizer.Momentum, paddle.randn([8, 3, 96, 96]), paddle.randint(0, 100, (8,)), momentum=0.9
    ),
    "transformer": training(
        Transformer(), paddle.optimizer.AdamW, paddle.randint(0, WORDS, (4, 128)), paddle.randint(0, WORDS, (512,))
    ),
    "lstm": training(
        Recurrent(), paddle.optimizer.Adam, paddle.randint(0, WORDS, (20, 35)), paddle.randint(0, WORDS, (700,))
    ),
}

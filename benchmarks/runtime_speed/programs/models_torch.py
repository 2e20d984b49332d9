"""ResNet-18, a transformer and an LSTM language model, as they are written in torch."""

import torch
import torch.nn.functional as F
from torch import nn

WORDS = 2000


class Block(nn.Module):
    def __init__(self, inputs, outputs, stride):
        super().__init__()
        self.conv1 = nn.Conv2d(inputs, outputs, 3, stride, 1, bias=False)
        self.bn1 = nn.BatchNorm2d(outputs)
        self.conv2 = nn.Conv2d(outputs, outputs, 3, 1, 1, bias=False)
        self.bn2 = nn.BatchNorm2d(outputs)
        self.relu = nn.ReLU(inplace=True)
        self.shortcut = nn.Identity()
        if stride != 1:
            self.shortcut = nn.Sequential(nn.Conv2d(inputs, outputs, 1, stride, bias=False), nn.BatchNorm2d(outputs))

    def forward(self, x):
        out = self.bn2(self.conv2(self.relu(self.bn1(self.conv1(x)))))
        out += self.shortcut(x)
        return self.relu(out)


def resnet():
    layers = [nn.Conv2d(3, 64, 7, 2, 3, bias=False), nn.BatchNorm2d(64), nn.ReLU(inplace=True), nn.MaxPool2d(3, 2, 1)]
    for inputs, outputs, stride in (64, 64, 1), (64, 128, 2), (128, 256, 2), (256, 512, 2):
        layers += [Block(inputs, outputs, stride), Block(outputs, outputs, 1)]
    return nn.Sequential(*layers, nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(512, 100))


class Transformer(nn.Module):
    def __init__(self):
        super().__init__()
        self.words = nn.Embedding(WORDS, 256)
        self.positions = nn.Embedding(128, 256)
        self.encoder = nn.TransformerEncoder(nn.TransformerEncoderLayer(256, 4, 1024, batch_first=True), 4)
        self.head = nn.Linear(256, WORDS)

    def forward(self, tokens):
        length = tokens.size(1)
        mask = torch.triu(torch.full((length, length), float("-inf")), 1)
        x = self.words(tokens) + self.positions(torch.arange(length))
        return self.head(self.encoder(x, mask)).view(-1, WORDS)


class Recurrent(nn.Module):
    def __init__(self):
        super().__init__()
        self.words = nn.Embedding(WORDS, 256)
        self.lstm = nn.LSTM(256, 256, 2, batch_first=True)
        self.head = nn.Linear(256, WORDS)

    def forward(self, tokens):
        states, _ = self.lstm(self.words(tokens))
        return self.head(states).reshape(-1, WORDS)


def training(model, optimizer, inputs, targets, **options):
    optimizer = optimizer(model.parameters(), lr=1e-4, **options)

    def step():
        optimizer.zero_grad()
        F.cross_entropy(model(inputs), targets).backward()
        optimizer.step()

    return step


CASES = {
    "resnet": training(resnet(), torch.optim.SGD, torch.randn(8, 3, 96, 96), torch.randint(100, (8,)), momentum=0.9),
    "transformer": training(
        Transformer(), torch.optim.AdamW, torch.randint(WORDS, (4, 128)), torch.randint(WORDS, (512,))
    ),
    "lstm": training(Recurrent(), torch.optim.Adam, torch.randint(WORDS, (20, 35)), torch.randint(WORDS, (700,))),
}

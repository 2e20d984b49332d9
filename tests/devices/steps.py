"""A torch program: one training step each of a ResNet, a GPT and an LSTM, with data that lies on the device."""

import torch
import torch.nn.functional as F
from torch import nn

device = torch.device("cuda" if torch.cuda.is_available() else "cpu")


class Bottleneck(nn.Module):
    def __init__(self, inputs, outputs, stride):
        super().__init__()
        self.main = nn.Sequential(
            *(nn.Conv2d(inputs, 4, 1, bias=False), nn.BatchNorm2d(4), nn.ReLU(inplace=True)),
            *(nn.Conv2d(4, 4, 3, stride, 1, bias=False), nn.BatchNorm2d(4), nn.ReLU(inplace=True)),
            *(nn.Conv2d(4, outputs, 1, bias=False), nn.BatchNorm2d(outputs)),
        )
        self.shortcut = nn.Sequential(nn.Conv2d(inputs, outputs, 1, stride, bias=False), nn.BatchNorm2d(outputs))

    def forward(self, x):
        out = self.main(x)
        out += self.shortcut(x)
        return F.relu(out, inplace=True)


def resnet():
    stem = nn.Conv2d(3, 8, 7, 2, 3, bias=False), nn.BatchNorm2d(8), nn.ReLU(inplace=True), nn.MaxPool2d(3, 2, 1)
    head = nn.AdaptiveAvgPool2d((1, 1)), nn.Flatten(), nn.Linear(16, 10)
    model = nn.Sequential(*stem, Bottleneck(8, 16, 1), Bottleneck(16, 16, 2), *head).to(device)
    optimizer = torch.optim.SGD(model.parameters(), 0.1, momentum=0.9, weight_decay=1e-4)
    return model, optimizer, torch.randn(4, 3, 32, 32), torch.randint(10, (4,))


class Block(nn.Module):
    def __init__(self, fused):
        super().__init__()
        self.fused, self.first, self.second = fused, nn.LayerNorm(16), nn.LayerNorm(16)
        self.qkv, self.out = nn.Linear(16, 48), nn.Linear(16, 16)
        self.mlp = nn.Sequential(nn.Linear(16, 64), nn.GELU(), nn.Linear(64, 16), nn.Dropout(0.1))
        self.register_buffer("mask", torch.tril(torch.ones(32, 32)).view(1, 1, 32, 32))

    def forward(self, x):
        batch, length, width = x.size()
        q, k, v = (each.view(batch, length, 2, 8).transpose(1, 2) for each in self.qkv(self.first(x)).split(width, 2))
        if self.fused:
            y = F.scaled_dot_product_attention(q, k, v, dropout_p=0.1, is_causal=True)
        else:
            scores = (q @ k.transpose(-2, -1)) * 8**-0.5
            y = F.softmax(scores.masked_fill(self.mask[:, :, :length, :length] == 0, float("-inf")), dim=-1) @ v
        x = x + self.out(y.transpose(1, 2).contiguous().view(batch, length, width))
        return x + self.mlp(self.second(x))


class GPT(nn.Module):
    def __init__(self):
        super().__init__()
        self.tokens, self.positions = nn.Embedding(50, 16), nn.Embedding(32, 16)
        self.blocks = nn.Sequential(Block(fused=True), Block(fused=False), nn.LayerNorm(16))
        self.head = nn.Linear(16, 50, bias=False)
        self.head.weight = self.tokens.weight

    def forward(self, tokens):
        positions = torch.arange(0, tokens.size(1), dtype=torch.long, device=tokens.device)
        return self.head(self.blocks(self.tokens(tokens) + self.positions(positions))).view(-1, 50)


def gpt():
    model = GPT().to(device)
    optimizer = torch.optim.AdamW(model.parameters(), 1e-3, weight_decay=0.1)
    return model, optimizer, torch.randint(50, (3, 12)), torch.randint(50, (36,))


class Tagger(nn.Module):
    def __init__(self):
        super().__init__()
        self.words, self.tags = nn.Embedding(50, 8, padding_idx=0), nn.Linear(32, 5)
        self.lstm = nn.LSTM(8, 16, 2, batch_first=True, dropout=0.2, bidirectional=True)

    def forward(self, words):
        output, _ = self.lstm(self.words(words))
        return F.log_softmax(self.tags(output[:, -1, :]), dim=1)


def lstm():
    model = Tagger().to(device)
    return model, torch.optim.Adam(model.parameters()), torch.randint(50, (4, 7)), torch.randint(5, (4,))


def make_step(name, mixed_precision):
    model, optimizer, inputs, labels = {"resnet": resnet, "gpt": gpt, "lstm": lstm}[name]()
    inputs, labels = inputs.to(device), labels.to(device)
    criterion = nn.NLLLoss() if name == "lstm" else nn.CrossEntropyLoss()

    def step():
        optimizer.zero_grad()
        with torch.autocast(device.type, enabled=mixed_precision):
            loss = criterion(model(inputs), labels)
        loss.backward()
        nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimizer.step()
        return loss.detach()

    return step

"""Small models of families that no installed library supplies, written as people write them for torch."""

import math

import torch
import torch.nn.functional as F
from torch import nn


class Tagger(nn.Module):
    def __init__(self, kind):
        super().__init__()
        self.embed = nn.Embedding(50, 16, padding_idx=0)
        self.rnn = kind(16, 12, num_layers=2, bidirectional=True, batch_first=True, dropout=0.1)
        self.head = nn.Linear(24, 5)

    def forward(self, tokens):
        return F.log_softmax(self.head(self.rnn(self.embed(tokens))[0]), dim=-1)


class AttendingDecoder(nn.Module):
    def __init__(self):
        super().__init__()
        self.embed, self.encoder = nn.Embedding(50, 16), nn.GRU(16, 16, batch_first=True)
        self.cell, self.head = nn.GRUCell(32, 16), nn.Linear(16, 50)

    def forward(self, tokens):
        memory, state = self.encoder(self.embed(tokens))
        state, token = state.squeeze(0), tokens[:, 0]
        scores = torch.zeros(tokens.size(0), 4, 50, device=tokens.device)
        for step in range(4):
            weights = torch.bmm(memory, state.unsqueeze(2)).softmax(1)
            state = self.cell(torch.cat([self.embed(token), (weights * memory).sum(1)], 1), state)
            scores[:, step] = self.head(state)
            token = scores[:, step].argmax(1)
        return scores


class Translator(nn.Module):
    def __init__(self):
        super().__init__()
        self.embed, self.transformer = nn.Embedding(50, 16), nn.Transformer(16, 4, 2, 2, 32)
        self.register_buffer("positions", torch.randn(64, 1, 16))

    def encode(self, tokens):
        return self.embed(tokens.t()) * math.sqrt(16) + self.positions[: tokens.size(1)]

    def forward(self, source, target):
        mask = nn.Transformer.generate_square_subsequent_mask(target.size(1))
        return self.transformer(self.encode(source), self.encode(target), tgt_mask=mask)


class RotaryDecoder(nn.Module):
    def __init__(self):
        super().__init__()
        self.embed, self.norm, self.qkv = nn.Embedding(50, 32), nn.RMSNorm(32), nn.Linear(32, 96, bias=False)
        self.gate, self.down, self.head = nn.Linear(32, 64), nn.Linear(32, 32), nn.Linear(32, 50, bias=False)
        self.head.weight = self.embed.weight
        self.frequencies = 100 ** -torch.linspace(0, 1, 4)

    def rotate(self, x):
        angles = torch.outer(torch.arange(x.shape[-2]).float(), self.frequencies).repeat(1, 2)
        first, second = x.chunk(2, dim=-1)
        return x * angles.cos() + torch.cat((-second, first), dim=-1) * angles.sin()

    def forward(self, tokens):
        x = self.embed(tokens)
        B, T, C = x.size()
        q, k, v = (part.view(B, T, 4, -1).transpose(1, 2) for part in self.qkv(self.norm(x)).split(C, dim=2))
        attended = F.scaled_dot_product_attention(self.rotate(q), self.rotate(k), v, is_causal=True)
        x = x + attended.transpose(1, 2).contiguous().view(B, T, C)
        gate, value = self.gate(x).chunk(2, -1)
        return self.head(x + self.down(F.silu(gate) * value))[:, -1, :]


class TextCNN(nn.Module):
    def __init__(self):
        super().__init__()
        self.embed, self.convs = nn.Embedding(50, 8), nn.ModuleList(nn.Conv2d(1, 4, (size, 8)) for size in (2, 3))

    def forward(self, tokens):
        maps = [F.relu(conv(self.embed(tokens).unsqueeze(1))).squeeze(3) for conv in self.convs]
        return torch.cat([F.max_pool1d(each, each.size(2)).squeeze(2) for each in maps], 1)


def block(inputs, outputs):
    return nn.Sequential(nn.Conv2d(inputs, outputs, 3, padding=1), nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class UNet(nn.Module):
    def __init__(self):
        super().__init__()
        self.top, self.middle, self.bottom, self.last = block(3, 8), block(8, 16), block(16, 16), block(16, 2)
        self.up = nn.ConvTranspose2d(32, 8, 2, stride=2)

    def forward(self, images):
        top = self.top(images)
        middle = self.middle(F.max_pool2d(top, 2))
        bottom = F.interpolate(self.bottom(F.max_pool2d(middle, 2)), middle.shape[2:], mode="bilinear")
        up = self.up(torch.cat([middle, bottom], dim=1))
        rows, columns = top.size(2) - up.size(2), top.size(3) - up.size(3)
        up = F.pad(up, [columns // 2, columns - columns // 2, rows // 2, rows - rows // 2])
        return self.last(torch.cat([top, up], dim=1))


class Detector(nn.Module):
    def __init__(self):
        super().__init__()
        self.body = nn.Sequential(block(3, 8), nn.MaxPool2d(4), nn.Conv2d(8, 3 * 7, 1))
        self.register_buffer("anchors", torch.rand(1, 3, 1, 1, 2))

    def forward(self, images):
        batch, _, rows, columns = (x := self.body(images)).shape
        y = x.view(batch, 3, 7, rows, columns).permute(0, 1, 3, 4, 2).contiguous().sigmoid()
        grid = torch.stack(torch.meshgrid(torch.arange(rows), torch.arange(columns), indexing="ij")[::-1], 2)
        y[..., 0:2] = (y[..., 0:2] * 2 - 0.5 + grid) * 4
        y[..., 2:4] *= self.anchors
        return y.view(batch, -1, 7)


class Recommender(nn.Module):
    def __init__(self):
        super().__init__()
        self.factors, self.bags = nn.Embedding(150, 8), nn.EmbeddingBag(150, 1, mode="sum")
        self.deep = nn.Sequential(nn.Linear(28, 16), nn.BatchNorm1d(16), nn.PReLU(), nn.Dropout(), nn.Linear(16, 1))
        self.offsets = [0, 50, 100]

    def forward(self, fields, dense):
        fields = fields + fields.new_tensor(self.offsets).unsqueeze(0)
        factors = self.factors(fields)
        pairs = 0.5 * (factors.sum(1) ** 2 - (factors**2).sum(1)).sum(1, keepdim=True)
        deep = self.deep(torch.cat([factors.view(-1, 24), dense], 1))
        return torch.sigmoid((self.bags(fields) + pairs + deep).squeeze(1) / 10)


class GraphNetwork(nn.Module):
    def __init__(self):
        super().__init__()
        self.message, self.update = nn.Linear(16, 8), nn.GRUCell(8, 8)

    def forward(self, nodes, edges):
        source, target = (edges % nodes.size(0)).unbind(1)
        messages = self.message(torch.cat([nodes[source], nodes[target]], -1))
        degree = torch.zeros(nodes.size(0)).scatter_add_(0, target, torch.ones_like(target, dtype=torch.float))
        return self.update(
            torch.zeros_like(nodes).index_add_(0, target, messages) / degree.clamp(min=1)[:, None], nodes
        )


class WaveNet(nn.Module):
    def __init__(self):
        super().__init__()
        self.layers = nn.ModuleList(nn.utils.weight_norm(nn.Conv1d(4, 8, 2, dilation=2**n)) for n in range(3))

    def forward(self, x):
        skips = 0
        for layer in self.layers:
            gated = F.glu(layer(F.pad(x, (layer.dilation[0], 0))), dim=1)
            x, skips = x + gated, skips + gated
        return skips


class QuantizingAutoencoder(nn.Module):
    def __init__(self):
        super().__init__()
        self.encoder, self.codes = nn.Conv2d(3, 8, 4, 2, 1), nn.Embedding(16, 8)
        self.decoder = nn.Sequential(nn.GroupNorm(2, 8), nn.ReflectionPad2d(1), nn.Conv2d(8, 12, 3), nn.PixelShuffle(2))

    def forward(self, images):
        z = self.encoder(images).permute(0, 2, 3, 1)
        nearest = torch.cdist(z.reshape(-1, 8), self.codes.weight).argmin(1)
        z = z + (self.codes(nearest).view(z.shape) - z).detach()
        return self.decoder(z.permute(0, 3, 1, 2)), nearest


class Experts(nn.Module):
    def __init__(self):
        super().__init__()
        self.router, self.experts = nn.Linear(8, 3), nn.ModuleList(nn.Linear(8, 8) for _ in range(3))

    def forward(self, x):
        weights, chosen = self.router(x).softmax(-1).topk(2)
        output = torch.zeros_like(x)
        for number, expert in enumerate(self.experts):
            rows, ranks = torch.where(chosen == number)
            output[rows] += weights[rows, ranks, None] * expert(x[rows])
        return output

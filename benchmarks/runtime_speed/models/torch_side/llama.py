"""Greedy generation from a Llama with grouped heads and a cache."""

import torch
import torch.nn.functional as F
from torch import nn

WORDS, WIDTH, HEADS, SHARED_HEADS, HEAD = 8000, 576, 9, 3, 64


class RMSNorm(nn.Module):
    def __init__(self):
        super().__init__()
        self.weight = nn.Parameter(torch.ones(WIDTH))

    def forward(self, x):
        wide = x.to(torch.float32)
        return self.weight * (wide * torch.rsqrt(wide.pow(2).mean(-1, keepdim=True) + 1e-6)).to(x.dtype)


def rotated(x, cos, sin):
    return x * cos + torch.cat((-x[..., HEAD // 2 :], x[..., : HEAD // 2]), dim=-1) * sin


def repeated(x):
    batch, _, length, _ = x.shape
    return (
        x[:, :, None]
        .expand(batch, SHARED_HEADS, HEADS // SHARED_HEADS, length, HEAD)
        .reshape(batch, HEADS, length, HEAD)
    )


class Layer(nn.Module):
    def __init__(self):
        super().__init__()
        self.norm1, self.norm2 = RMSNorm(), RMSNorm()
        self.query, self.out = (nn.Linear(WIDTH, WIDTH, bias=False) for _ in range(2))
        self.key, self.value = (nn.Linear(WIDTH, SHARED_HEADS * HEAD, bias=False) for _ in range(2))
        self.gate, self.up = (nn.Linear(WIDTH, 1536, bias=False) for _ in range(2))
        self.down = nn.Linear(1536, WIDTH, bias=False)

    def forward(self, x, cos, sin, cache):
        batch, length, _ = x.shape
        normal = self.norm1(x)
        q, k, v = (
            each(normal).view(batch, length, -1, HEAD).transpose(1, 2) for each in (self.query, self.key, self.value)
        )
        q, k = rotated(q, cos, sin), rotated(k, cos, sin)
        if cache:
            k, v = torch.cat([cache[0], k], dim=2), torch.cat([cache[1], v], dim=2)
        cache[:] = k, v
        y = F.scaled_dot_product_attention(q, repeated(k), repeated(v), is_causal=length > 1)
        x = x + self.out(y.transpose(1, 2).reshape(batch, length, WIDTH))
        normal = self.norm2(x)
        return x + self.down(F.silu(self.gate(normal)) * self.up(normal))


class Llama(nn.Module):
    def __init__(self):
        super().__init__()
        self.words, self.norm = nn.Embedding(WORDS, WIDTH), RMSNorm()
        self.layers = nn.ModuleList(Layer() for _ in range(4))

    def forward(self, tokens, start, caches):
        x = self.words(tokens)
        positions = torch.arange(start, start + tokens.size(1)).float()
        angles = torch.outer(positions, torch.exp(torch.arange(HEAD // 2) * -0.3)).repeat(1, 2)
        cos, sin = angles.cos().to(x.dtype), angles.sin().to(x.dtype)
        for layer, cache in zip(self.layers, caches):
            x = layer(x, cos, sin, cache)
        return F.linear(self.norm(x[:, -1]), self.words.weight)


def generation(model):
    prompt = torch.randint(WORDS, (1, 16))

    @torch.no_grad()
    def step():
        tokens, start, caches = prompt, 0, [[] for _ in model.layers]
        for _ in range(12):
            logits = model(tokens, start, caches)
            start, tokens = start + tokens.size(1), logits.float().argmax(-1, keepdim=True)

    return step


def generate():
    return generation(Llama().eval())


def generate_bfloat16():
    return generation(Llama().eval().to(torch.bfloat16))

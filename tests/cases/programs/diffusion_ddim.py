import copy
import math
from functools import partial

import numpy as np
import torch as th
import torch
import torch.nn as nn
import torch.nn.functional as F

rng = np.random.default_rng(0)


def randn(*shape):
    return torch.from_numpy(rng.standard_normal(shape)).float()


def reseed(model, scale=0.2):
    for name, p in model.named_parameters():
        p.data.copy_(randn(*p.shape) * scale + (1 if p.dim() == 1 and name.endswith("weight") else 0))
    return model


class CheckpointFunction(th.autograd.Function):
    @staticmethod
    def forward(ctx, run, length, *args):
        ctx.run, ctx.inputs, ctx.params = run, list(args[:length]), list(args[length:])
        with th.no_grad():
            return ctx.run(*ctx.inputs)

    @staticmethod
    def backward(ctx, *grads):
        ctx.inputs = [x.detach().requires_grad_(True) for x in ctx.inputs]
        with th.enable_grad():
            out = ctx.run(*[x.view_as(x) for x in ctx.inputs])
        found = th.autograd.grad(out, ctx.inputs + ctx.params, grads, allow_unused=True)
        del ctx.inputs, ctx.params
        return (None, None) + found


class GroupNorm32(nn.GroupNorm):
    def forward(self, x):
        return super().forward(x.float()).type(x.dtype)


def embed(t, dim):
    freqs = th.exp(-math.log(10000) * th.arange(start=0, end=dim // 2, dtype=th.float32) / (dim // 2)).to(device=t.device)
    args = t[:, None].float() * freqs[None]
    return th.cat([th.cos(args), th.sin(args)], dim=-1)


class Res(nn.Module):
    def __init__(self, c):
        super().__init__()
        self.inl = nn.Sequential(GroupNorm32(2, c), nn.SiLU(), nn.Conv2d(c, c, 3, padding=1))
        self.emb = nn.Linear(8, 2 * c)
        self.outl = nn.Sequential(GroupNorm32(2, c), nn.SiLU(), nn.Dropout(0), nn.Conv2d(c, c, 3, padding=1, padding_mode="circular"))

    def forward(self, x, e):
        return CheckpointFunction.apply(self._forward, 2, x, e, *self.parameters())

    def _forward(self, x, e):
        h, e = self.inl(x), self.emb(e)
        while len(e.shape) < len(h.shape):
            e = e[..., None]
        scale, shift = th.chunk(e, 2, dim=1)
        return x + self.outl[1:](self.outl[0](h) * (1 + scale) + shift)


class UNet(nn.Module):
    def __init__(self):
        super().__init__()
        self.label, self.first, self.res = nn.Embedding(4, 8), nn.Conv2d(2, 4, 3, padding=1), Res(4)
        self.qkv, self.last = nn.Conv1d(4, 12, 1), nn.Conv2d(8, 4, 1)

    def forward(self, x, t, y):
        skip = self.res(self.first(x), embed(t, 8) + self.label(y))
        h = F.avg_pool2d(skip, 2)
        b, c, *spatial = h.shape
        q, k, v = self.qkv(h.reshape(b, c, -1)).reshape(b * 2, 6, -1).split(2, dim=1)
        h = h + th.einsum("bts,bcs->bct", th.einsum("bct,bcs->bts", q, k).softmax(-1), v).reshape(b, c, *spatial)
        return self.last(th.cat([F.interpolate(h, scale_factor=2.0, mode="nearest"), skip], dim=1))


def extract(a, t, shape):
    return a.gather(-1, t).reshape(t.shape[0], *((1,) * (len(shape) - 1)))


class Diffusion(nn.Module):
    def __init__(self, T=20):
        super().__init__()
        ac = th.cos((th.linspace(0, T, T + 1, dtype=th.float64) / T + 0.008) / 1.008 * math.pi * 0.5) ** 2
        betas = th.clip(1 - ac[1:] / ac[:-1], 0, 0.5).numpy()
        to_torch = partial(th.tensor, dtype=th.float32)
        self.register_buffer("ac", to_torch(np.cumprod(1.0 - betas, axis=0)))
        self.register_buffer("prev", F.pad(self.ac[:-1], (1, 0), value=1.0))
        self.register_buffer("root", np.sqrt(self.ac.cpu()))
        self.net = UNet()

    def forward(self, x, t, y):
        noise = randn(*x.shape)
        out = self.net(extract(self.root, t, x.shape) * x + extract(1 - self.ac, t, x.shape).sqrt() * noise, t, y)
        eps, var = th.split(out, x.shape[1], dim=1)
        mse = ((eps - noise) ** 2).mean(dim=list(range(1, len(x.shape))))
        snr = (self.ac / (1 - self.ac)).clone().clamp_(max=5)[t]
        return th.where(t == 0, var.flatten(1).abs().mean(1), mse * snr)

    @th.no_grad()
    def sample(self, y):
        x = randn(len(y), 2, 8, 8)
        steps = np.asarray(list(range(0, 20, 5))) + 1
        alphas, prev = self.ac.cpu()[steps], np.asarray([self.ac[0]] + self.ac[steps[:-1]].tolist())
        sigmas = 0.3 * np.sqrt((1 - prev) / (1 - alphas.numpy()) * (1 - alphas.numpy() / prev))
        for i, step in reversed(list(enumerate(steps))):
            t = th.full((len(y),), step, dtype=th.long)
            u, c = self.net(th.cat([x] * 2), th.cat([t] * 2), th.cat([th.full_like(y, 3), y]))[:, :2].chunk(2)
            e = u + 2.0 * (c - u)
            a, ap, s = (th.full((len(y), 1, 1, 1), v[i]) for v in (alphas, prev, sigmas))
            x0 = (x - (1 - a).sqrt() * e) / a.sqrt()
            q = th.quantile(x0.flatten(1).abs(), 0.9, dim=-1).clamp_(min=1.0).view(-1, 1, 1, 1)
            x = ap.sqrt() * x0.clamp(-q, q) / q + (1.0 - ap - s**2).sqrt() * e + s * randn(*x.shape)
        return x


model = reseed(Diffusion())
for p in model.net.res.outl[-1].parameters():
    p.detach().zero_()
ema = copy.deepcopy(model).requires_grad_(False)
opt = th.optim.AdamW(model.parameters(), lr=1e-3, eps=1e-4)
losses = []
for step in range(3):
    y = th.tensor([0, 1, 2])
    y[th.from_numpy(rng.random(3)) < 0.3] = 3
    terms = model(randn(3, 2, 8, 8), th.from_numpy(rng.choice(20, size=(3,))).long(), y)
    terms.mean().backward()
    losses.append((terms.detach().cpu().numpy(), np.sqrt(sum(th.norm(p.grad, p=2, dtype=th.float32).item() ** 2 for p in model.parameters()))))
    opt.step()
    for p in model.parameters():
        p.grad.detach_()
        p.grad.zero_()
    for targ, src in zip(ema.parameters(), model.parameters()):
        targ.detach().mul_(0.9).add_(src, alpha=0.1)
result = losses, ema.sample(th.tensor([0, 2])), ema.state_dict()

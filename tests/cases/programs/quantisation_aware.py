import copy

import numpy as np
import torch
import torch.nn as nn
import torch.nn.functional as F
import torch.nn.utils.prune as prune
from torch.autograd.function import Function, InplaceFunction

rng = np.random.default_rng(0)


def randn(*shape):
    return torch.from_numpy(rng.standard_normal(shape)).float()


def reseed(model, scale=0.2):
    for name, p in model.named_parameters():
        p.data.copy_(randn(*p.shape) * scale + (1 if p.dim() == 1 and name.endswith("weight") else 0))
    return model


class UniformQuantize(InplaceFunction):
    @staticmethod
    def forward(ctx, input, lo, hi, bits=4, inplace=False):
        if inplace:
            ctx.mark_dirty(input)
            output = input
        else:
            output = input.clone()
        scale = max((hi - lo) / (2.0**bits - 1), 1e-8)
        output.add_(-lo).div_(scale).clamp_(0, 2.0**bits - 1).round_().mul_(scale).add_(lo)
        return output

    @staticmethod
    def backward(ctx, grad):
        return grad, None, None, None, None


class Sign(Function):
    @staticmethod
    def forward(self, x):
        self.save_for_backward(x)
        return x.sign()

    @staticmethod
    def backward(self, grad):
        (x,) = self.saved_tensors
        grad = grad.clone()
        grad[x.ge(1)] = 0
        grad[x.le(-1)] = 0
        return grad


class LsqConv(nn.Conv2d):
    def __init__(self, *args, **kwargs):
        super().__init__(*args, **kwargs)
        self.s = nn.Parameter(torch.Tensor(1))
        self.register_buffer("init_state", torch.zeros(1))
        self.register_buffer("lo", torch.tensor(float("inf")))
        self.register_buffer("hi", torch.tensor(float("-inf")))

    def forward(self, x):
        if self.training:
            if self.init_state == 0:
                self.s.data.copy_(2 * self.weight.abs().mean() / 7**0.5)
                self.init_state.fill_(1)
            lo, hi = torch.aminmax(x.detach())
            self.lo.copy_(torch.min(lo, self.lo)), self.hi.copy_(torch.max(hi, self.hi))
        g = 1.0 / (self.weight.numel() * 7) ** 0.5
        s = (self.s - self.s * g).detach() + self.s * g
        w = (self.weight / s).clamp(-8, 7)
        return self._conv_forward(UniformQuantize().apply(x, self.lo, self.hi, 4, False), ((w.round() - w).detach() + w) * s, self.bias)


class BinLinear(nn.Linear):
    def forward(self, x):
        if not hasattr(self.weight, "org"):
            self.weight.org = self.weight.data.clone()
        self.weight.data = self.weight.org.sign()
        out = F.linear(Sign.apply(x), self.weight)
        out += self.bias.view(1, -1).expand_as(out)
        return out * 0.1


model = reseed(nn.Sequential(LsqConv(2, 4, 3), nn.Hardtanh(), nn.Flatten(), nn.Linear(16, 8), BinLinear(8, 3)), 0.3)
teacher = reseed(nn.Sequential(nn.Flatten(), nn.Linear(32, 3))).eval()
# A large eps, because two gradients of a bias cancel, and Adamax would turn their rounding into a step.
opt = torch.optim.Adamax(model.parameters(), lr=5e-3, eps=1e-3)
log = []
for step in range(3):
    x = randn(6, 2, 4, 4)
    loss = nn.KLDivLoss(reduction="batchmean")(F.log_softmax(model(x) / 2, dim=1), F.softmax(teacher(x).detach() / 2, dim=1)) * 4
    opt.zero_grad()
    loss.backward()
    for p in list(model.parameters()):
        if hasattr(p, "org"):
            p.data.copy_(p.org)
    opt.step()
    for p in list(model.parameters()):
        if hasattr(p, "org"):
            p.org.copy_(p.data.clamp_(-1, 1))
    log.append(float(loss))

# GPTQ on the middle layer
layer, H = model[3], torch.zeros((16, 16))
handle = layer.register_forward_hook(lambda _, inp, out: H.addmm_(inp[0].data.t(), inp[0].data) is None or None)
model.eval()(randn(40, 2, 4, 4))
handle.remove()
W = layer.weight.data.clone()
dead = torch.diag(H) == 0
H[dead, dead] = 1
W[:, dead] = 0
diag = torch.arange(16)
H[diag, diag] += 0.01 * torch.mean(torch.diag(H))
Hinv = torch.linalg.cholesky(torch.cholesky_inverse(torch.linalg.cholesky(H)), upper=True)
Q = torch.zeros_like(W)
for i in range(16):
    w = W[:, i]
    Q[:, i] = torch.fake_quantize_per_tensor_affine(w, 0.1, 0, -8, 7)
    W[:, i:] -= ((w - Q[:, i]) / Hinv[i, i]).unsqueeze(1).matmul(Hinv[i, i:].unsqueeze(0))
ints = (Q / 0.1).round().to(torch.int32) + 8
packed = torch.zeros(8, 2, dtype=torch.int32)
for j in range(16):
    packed[:, j // 8] |= ints[:, j] << (4 * (j % 8))
unpacked = torch.bitwise_right_shift(packed.unsqueeze(2), torch.arange(0, 32, 4, dtype=torch.int32)).bitwise_and_(15).view(8, -1)
small = copy.deepcopy(teacher)
prune.global_unstructured([(small[1], "weight")], pruning_method=prune.L1Unstructured, amount=0.4)
sparsity = "{:.1f}%".format(100.0 * float(torch.sum(small[1].weight == 0)) / small[1].weight.nelement())
prune.remove(small[1], "weight")
result = log, model.state_dict(), Q, packed, torch.equal(unpacked, ints), sparsity, torch.kthvalue(W.abs().view(-1), 40).values

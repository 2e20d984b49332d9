"""Loaders, distributions, initial values and functions with a gradient of their own."""

import collections

import numpy as np
import torch
from torch import nn
from torch.autograd import Function, Variable
from torch.distributions import Categorical, Independent, Normal, kl_divergence
from torch.utils.data import ConcatDataset, DataLoader, Dataset, TensorDataset, random_split

Pair = collections.namedtuple("Pair", "index name")


class Noisy(Dataset):
    def __len__(self):
        return 7

    def __getitem__(self, index):
        return {"x": torch.randn(2), "pair": Pair(index, str(index)), "array": np.ones(2) * index, "share": index / 2}


class Scaled(Function):
    @staticmethod
    def forward(ctx, x, factor, bias, labels):
        ctx.save_for_backward(x, bias)
        ctx.factor = factor
        return x * factor + bias, x.argmax(1), x.exp()

    @staticmethod
    def backward(ctx, first, _, third):
        x, _ = ctx.saved_tensors
        return first * ctx.factor + third * x.exp(), None, first if ctx.needs_input_grad[2] else None, None


torch.manual_seed(0)
for workers in (0, 2):
    for batch in DataLoader(Noisy(), batch_size=2, shuffle=True, num_workers=workers):
        values = batch["x"] + torch.rand(2), batch["pair"].index, batch["array"], batch["share"]
first, second = random_split(TensorDataset(torch.randn(9, 2), torch.arange(9)), [5, 4])
loader = DataLoader(ConcatDataset([second, first]), 4, drop_last=True)
batches, count = list(loader), len(loader)
lengths = list(DataLoader(range(5), 2, collate_fn=len))

x, bias = torch.randn(3, 4, requires_grad=True), torch.randn(4, requires_grad=True)
for given in (bias, bias.detach()):
    scaled, best, grown = Scaled.apply(x, 2.0, given, torch.ones(3))
    (scaled.square().sum() + grown.sum()).backward()
    Scaled.apply(x, 3.0, given, None)[0].sum().backward()
    gradients = x.grad, bias.grad
leaf = Variable(x * 2, requires_grad=True)
(slope,) = torch.autograd.grad(leaf.sin().sum(), leaf)

prior, posterior = Independent(Normal(torch.zeros(3, 4), 1.0), 1), Independent(Normal(x, bias.exp()), 1)
drawn = posterior.rsample((2,))
(posterior.log_prob(drawn).mean() + kl_divergence(posterior, prior).sum() + posterior.entropy().sum()).backward()
policy, uniform = Categorical(logits=x), Categorical(torch.ones(3, 4))
(policy.log_prob(policy.sample()) + policy.entropy() + kl_divergence(policy, uniform)).sum().backward()
noise, gradient = Normal(x, 0.5).sample(), x.grad

weight = nn.Parameter(torch.empty(4, 3, 2))
nn.init.xavier_uniform_(weight, 2.0)
nn.init.xavier_normal_(weight)
nn.init.kaiming_uniform_(weight, mode="fan_out")
nn.init.kaiming_normal_(weight, nonlinearity="relu")
nn.init.trunc_normal_(weight, std=0.02)
nn.init.orthogonal_(weight)
nn.init.constant_(weight, 0.3)
matrix = nn.init.xavier_uniform_(torch.empty(2, 5))
vector = nn.init.normal_(torch.empty(5), std=3)
nn.init.xavier_uniform_(weight.data)
nn.init.zeros_(weight.data[:, 1])
nn.init.uniform_(weight.data[2], -1, 3)
weight.data[:, :, 0].normal_(1, 2)
values = weight.detach().type(torch.LongTensor), weight.type(torch.FloatTensor), torch.Tensor()

"""Generators, samplers, distributions and pooling that Paddle has in another form."""

import torch
import torch.nn.functional as F
from torch import distributions, nn
from torch.utils import data

torch.manual_seed(0)
own = torch.Generator().manual_seed(1)
x = torch.randn(2, 3, 7, 7, generator=own).requires_grad_()
order, counts = torch.randperm(5, generator=own), torch.randint(1, 4, (3,), generator=own)
noisy = torch.normal(torch.zeros(2, 1), torch.ones(3))
mask = torch.zeros(4, dtype=torch.bool).bernoulli_(0.5)
soft, hard = F.gumbel_softmax(x[0, 0], 0.5), F.gumbel_softmax(x[0, 1], hard=True)

layers = [
    nn.MaxPool2d(2, 2, 1, ceil_mode=True),
    nn.AvgPool2d(3, 2, 1, ceil_mode=True),
    nn.AvgPool2d(2, 2, 1, ceil_mode=True, count_include_pad=False),
    nn.Threshold(0.1, -1.0),
    nn.Softmax(),
    nn.UpsamplingBilinear2d(scale_factor=2),
    nn.Conv2d(3, 2, 2, padding="same", dilation=3),
    nn.Conv2d(3, 2, 3, padding=(1, 2), padding_mode="circular"),
]
outputs = [layer(x) for layer in layers]
loss = sum(each.square().mean() for each in outputs) + nn.SmoothL1Loss(beta=0.5)(soft, hard)
loss.backward()
translated = nn.Transformer(4, 2, 1, 1, 8, 0.0)(torch.randn(3, 2, 4), torch.randn(2, 2, 4))
rows = nn.Embedding(5, 3)(order) + nn.Embedding(5, 3, padding_idx=1)(order)

coin, other = distributions.Bernoulli(logits=noisy), distributions.Bernoulli(torch.rand(2, 3))
chances = coin.log_prob(coin.sample()), coin.entropy(), distributions.kl_divergence(coin, other)
root = torch.rand(3, 3).tril() + torch.eye(3)
bell, wide = (
    distributions.MultivariateNormal(noisy, scale_tril=root),
    distributions.MultivariateNormal(noisy, root @ root.T * 2),
)
densities = bell.log_prob(bell.rsample()), bell.entropy(), distributions.kl_divergence(bell, wide)

dataset = data.TensorDataset(torch.arange(8.0))
for sampler in (data.SubsetRandomSampler([1, 2, 5]), data.WeightedRandomSampler([0.5, 1, 2], 4)):
    batches = [batch for (batch,) in data.DataLoader(dataset, 2, sampler=sampler)]
loaded = [batch for (batch,) in data.DataLoader(dataset, 3, shuffle=True, num_workers=2)]

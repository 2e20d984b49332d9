"""Tensor classes as values, a loss of its own, and parameters that are picked one by one."""

import itertools

import numpy as np
import torch
import torch.nn.functional as F
from torch import nn
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.nn.modules.loss import _Loss
from torch.utils.checkpoint import checkpoint

torch.backends.cuda.matmul.allow_tf32 = True
Tensor = torch.cuda.FloatTensor if torch.cuda.is_available() else torch.FloatTensor


class Distance(_Loss):
    def __init__(self, measure=F.mse_loss):
        super().__init__(reduction="sum")
        self.measure = measure

    def forward(self, x, y):
        return self.measure(x, y, reduction=self.reduction)


model, head = nn.Sequential(nn.Linear(3, 3), nn.Hardtanh(-0.3, 0.4)), nn.Linear(3, 1)
trained = filter(lambda each: each.requires_grad, itertools.chain(model.parameters(), head.parameters()))
for optimizer in (
    torch.optim.Adam(filter(lambda each: each.requires_grad, model.parameters())),
    torch.optim.AdamW(each for each in head.parameters() if each.ndim > 1),
    torch.optim.SGD(itertools.chain(model.parameters(), head.parameters()), lr=0.1, momentum=0.9),
    torch.optim.SGD(trained, lr=0.1),
):
    x = Tensor(np.linspace(-1, 1, 12).reshape(4, 3))
    target = torch.arange(4).view(4, 1).type(Tensor) + Tensor(4, 1).fill_(0.5)
    with sdpa_kernel([SDPBackend.MATH]):
        loss = Distance()(head(model(x)), target)
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()

torch.manual_seed(3)
assert torch.initial_seed() == 3
noisy = nn.Sequential(model, nn.Dropout(0.4))
pixels = torch.randint(0, 255, (4, 3), dtype=torch.uint8).float()
checkpoint(noisy, pixels / 255, use_reentrant=False).sum().backward()

for layer in (nn.BatchNorm1d(2), head):
    if isinstance(layer, nn.modules.batchnorm._BatchNorm):
        layer(torch.randn(3, 2))

convolution = nn.Conv2d(2, 3, 1).to(memory_format=torch.channels_last)
images = torch.randn(2, 2, 3, 3)
brighter = images.to("cpu", memory_format=torch.channels_last).add_(1)
features = convolution(brighter) + convolution(images)

for cell in (nn.LSTMCell(4, 2), nn.GRUCell(4, 2), nn.RNNCell(4, 2)):
    state = cell(torch.randn(4), cell(torch.randn(4)))

labels = target.type("torch.LongTensor")
names = [labels.type(), x.type(labels.type()).type(), Tensor().type()]
assert names == ["torch.LongTensor", "torch.LongTensor", "torch.FloatTensor"]
assert isinstance(x, Tensor)
assert not isinstance(labels, Tensor)

flat = nn.utils.parameters_to_vector(model.parameters())
nn.utils.vector_to_parameters(flat * 2, model.parameters())
doubled = model(x).detach_()
shape = torch.broadcast_shapes(x.shape, (2, 1, 1))
grid = torch.cartesian_prod(torch.arange(2), torch.arange(3))
pieces = torch.tensor_split(x, [1, 3])
pieces[1].zero_()
summed = torch.tensordot(x, doubled, dims=([-1], [1])) + torch.zeros(shape).sum()


class Statistics:
    """With members of a tensor's names, a receiver may be one of these, and the call stays as it is written."""

    def __init__(self, values):
        self.mean = values.mean(dim=1)
        self.sum = values.sum(dim=0, keepdim=True)
        self.argmax = values.argmax(dim=1)
        self.cumsum = values.cumsum(dim=1)
        self.squeeze = values[:1].squeeze(dim=0)
        self.flatten = values[None].flatten(start_dim=1)
        self.topk = values.topk(2, dim=1)[0]
        self.roll = values.roll(1, dims=0)


found = torch.cat([each.flatten().float() for each in vars(Statistics(*[x])).values()])

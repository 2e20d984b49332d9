"""Computing on the meta device gives shapes and dtypes, takes no memory and draws no numbers."""

import copy

import torch
from torch import nn
from torch.nn import functional as F


def form(tensor):
    return list(tensor.shape), tensor.dtype, tensor.is_meta, str(tensor.device), tensor.requires_grad


torch.manual_seed(0)
before = torch.get_rng_state()
with torch.device("meta"):
    made = [torch.zeros(2, 3), torch.ones(()), torch.tensor([1, 2]), torch.arange(5), torch.randn(4), torch.eye(3)]
    made += [torch.empty(10**6, 10**6), torch.rand(10**6, 10**6), torch.linspace(0, 1, 4)]
    made += [torch.zeros(2, device="cpu"), torch.hann_window(4, device="cpu"), torch.zeros(0)]
    default = torch.get_default_device()
    frequencies = 1.0 / (1e4 ** (torch.arange(0, 8, 2, dtype=torch.int64).float() / 8))
    positions = torch.arange(6).expand((1, -1))
    model = nn.Sequential(nn.Conv2d(1, 2, 3), nn.BatchNorm2d(2), nn.ReLU(), nn.Flatten(), nn.Linear(8, 3))
    huge = nn.Linear(10**6, 10**6).to(torch.bfloat16).half()
x = torch.ones(2, 3).to("meta")
made += [frequencies, positions, huge.weight, torch.zeros(1), x + 1, x @ x.T, x.sum(1), x[0], x[:, None], x > 0]
made += [x.clone(), x.double(), x.long(), x.view(6), x.t(), x.unsqueeze(0), torch.cat([x, x]), F.softmax(x, 1), -x]
made += [torch.zeros_like(x), torch.empty_like(x, device="cpu").zero_(), x.new_ones(4), torch.ones(2).type_as(x)]
made += [x.max(1).indices, x.detach(), x.data, x.contiguous(), copy.deepcopy(x), copy.deepcopy(model)[0].weight]
made += [x.clone().unsqueeze_(0), x.normal_(), x.uniform_(), x.zero_(), x.fill_(1), x.mul_(2), x.add_(x), x.exp_()]
made += [x.copy_(torch.ones(2, 3)), x.clamp_(0, 1), nn.init.trunc_normal_(x), nn.init.orthogonal_(x)]
x[0] = 1
x[1].zero_()
x += 1
made += [x, model.eval()(torch.zeros(5, 1, 4, 4, device="meta"))]
result = [[form(each) for each in made], str(default), torch.equal(before, torch.get_rng_state())]

import copy

import numpy as np
import torch
from torch import nn

rng = np.random.default_rng(0)


def data(*shape):
    return torch.tensor(rng.uniform(-1, 1, shape), dtype=torch.float32)


def seeded(module):
    with torch.no_grad():
        for parameter in module.parameters():
            parameter.copy_(data(*parameter.shape))
    return module


def gradients(module):
    return {name: parameter.grad for name, parameter in module.named_parameters()}


class Standardized(nn.Conv2d):
    def forward(self, x):
        return self._conv_forward(x, self.weight - self.weight.mean((1, 2, 3), keepdim=True), self.bias)


class Frozen(nn.modules.batchnorm._BatchNorm):
    def _check_input_dim(self, x):
        pass

    def train(self, mode=True):
        return super().train(False)


def reset(module):
    if module.__class__.__name__.find("Conv") != -1 or isinstance(module, Standardized):
        module.weight.data.fill_(0.1).mul_(data(*module.weight.shape))
        module.bias.data.zero_()


model = nn.Sequential(Standardized(2, 2, nn.modules.utils._pair(2)), Frozen(2), nn.Tanh(), nn.BatchNorm2d(2, momentum=None))
model.apply(reset).train().double()  # normalising such small values magnifies rounding
average, x = copy.deepcopy(model).requires_grad_(False), data(3, 2, 3, 3).double()
for _ in range(2):
    model(x * data(1)).pow(3).sum().backward()
    with torch.no_grad():
        for parameter in model.parameters():
            parameter -= 0.1 * parameter.grad
    for mine, theirs in zip(average.state_dict().values(), model.state_dict().values()):
        mine.copy_(0.5 * mine + 0.5 * theirs)
result = [model.state_dict(), average.state_dict(), next(model.parameters()).device.type]

table = seeded(nn.Embedding(4, 2, max_norm=0.5))
table.weight.data = data(5, 2)
head = nn.Linear(2, 5, bias=False)
head.weight = table.weight
head(table(torch.tensor([0, 4]))).sum().backward()
result += [table.weight, table.weight.grad]

cell, state = seeded(nn.GRUCell(2, 3)), None
for step in data(3, 1, 2):
    state = cell(step, state)
lstm = seeded(nn.LSTM(2, 3, 2, dropout=1.0, batch_first=True))
output, (h, c) = lstm(data(2, 3, 2))
output = output[:, -1] + h[-1]
(output.sum() + lstm(data(2, 1, 2), (h.detach(), c.detach()))[0].sum() + state.sum()).backward()
result += [output, gradients(cell), gradients(lstm)]
with torch.autocast("cpu", dtype=torch.bfloat16):
    result += [nn.TransformerEncoderLayer(4, 2, 8)(data(2, 1, 4)).dtype, nn.Linear(2, 2)(data(2)).dtype]
result += [nn.BatchNorm1d(2).half().eval()(data(2, 2).half()), nn.GRU(2, 2).bfloat16()(data(2, 2).bfloat16())[0].dtype]
result += [nn.Conv2d(2, 2, 1).to(memory_format=torch.channels_last).share_memory().cpu()(x.float()).shape]

"""On two cards DataParallel gives what the module gives on each half of the batch. torch's CPU splits it by hand."""

import collections
import copy
import warnings

import torch
from torch import nn

warnings.simplefilter("ignore")
on_cards = torch.cuda.device_count() == 2
Pair = collections.namedtuple("Pair", "features loss")


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.linear, self.norm, self.gru = nn.Linear(3, 3), nn.BatchNorm1d(3), nn.GRU(3, 3)
        self.scales = nn.ParameterList([nn.Parameter(torch.ones(3))])
        self.tied = nn.utils.parametrizations.weight_norm(nn.Linear(3, 3))
        self.tied.bias = self.linear.bias
        self.register_buffer("written", torch.zeros(3))
        self.register_buffer("assigned", torch.zeros(3))
        self.calls = 0

    def forward(self, x, extra, *, factor, shift):
        self.calls += 1
        self.written.add_(x.sum(0))
        self.assigned = self.assigned + 1
        self.scales[0].data.mul_(1.5)
        y = self.norm(self.linear(x)) * self.scales[0] * factor + extra["rows"][0] + shift
        y = self.tied(self.gru(y)[0]) + self.written + self.assigned + self.calls
        return {"pair": Pair(y, y.square().mean()), "nothing": None}


def by_hand(net, x, extra, *, factor, shift):
    other, before = copy.deepcopy(net), (net.calls, net.assigned)
    halves = zip((net, other), x.chunk(2), extra["rows"][0].chunk(2), shift.chunk(2))
    pairs = [each(half, {"rows": [rows]}, factor=factor, shift=part)["pair"] for each, half, rows, part in halves]
    net.calls, net.assigned = before
    joined = Pair(torch.cat([each.features for each in pairs]), torch.stack([each.loss for each in pairs]))
    return {"pair": joined, "nothing": None}, other


def numbers(*shape):
    return torch.arange(float(torch.Size(shape).numel())).sin().view(shape)


net = Net()
with torch.no_grad():
    for each in net.parameters():
        each.copy_(numbers(*each.shape) + 0.1)
x, rows = numbers(5, 3).requires_grad_(), numbers(5, 3).cos()
if on_cards:
    output = nn.DataParallel(net).cuda()(x, {"rows": [rows]}, factor=2, shift=rows * 2)
    output["pair"].loss.sum().backward()
    gradients = [each.grad for each in net.parameters()]
else:
    output, other = by_hand(net, x, {"rows": [rows]}, factor=2, shift=rows * 2)
    output["pair"].loss.sum().backward()
    gradients = [mine.grad + its.grad for mine, its in zip(net.parameters(), other.parameters())]
result = [*output["pair"], output["nothing"], x.grad, gradients, dict(net.state_dict()), net.calls]

# One row is one piece, and its scalar is still a vector. `dim` chooses what is split and joined.
loss, softmax, table = nn.MSELoss(), nn.Softmax(1), numbers(2, 6)
if on_cards:
    result += [nn.DataParallel(loss)(rows[:1], rows[1:2]), nn.parallel.data_parallel(softmax, table, dim=1)]
else:
    result += [loss(rows[:1], rows[1:2])[None], torch.cat([softmax(each) for each in table.chunk(2, 1)], 1)]

# Only the first piece is the caller's memory.
changed = numbers(4, 2).to("cuda" if on_cards else "cpu")
nn.DataParallel(nn.ReLU(inplace=True))(changed if on_cards else changed[:2])
result.append(changed)

"""`deepcopy` keeps the sharing of tensors that are not views of each other."""

import copy

import torch

x = torch.arange(12.0).reshape(3, 4)
result = []
for make in (
    lambda: [x, x.detach()],
    lambda: [x[1:].detach(), x.t().detach(), x.data, x[0, 1].detach()],
    lambda: [x[1], x.detach()[:, 1], x],
    lambda: [x.detach(), x.view(torch.int32)],
    lambda: [x[1:], x[:2].detach().requires_grad_()],
):
    first, *others = copy.deepcopy(make())
    first.mul_(2)
    result.append([first, *others, [each.stride() for each in others]])

model = torch.nn.ModuleList([torch.nn.Linear(2, 2), torch.nn.Linear(2, 2)])
model[1].weight = model[0].weight
state = copy.deepcopy(model.state_dict())
state["0.weight"].fill_(3)
result += [state["1.weight"], x]

"""Groups, hooks, kept gradients, odd parameters and weight averaging."""
import copy

import torch
from torch import nn
from torch.optim import swa_utils

events = []
weight = nn.Parameter(torch.arange(6.0).reshape(2, 3).t())
half = nn.Parameter(torch.ones(4, dtype=torch.bfloat16))
empty = nn.Parameter(torch.ones(0, 2))
optimizer = torch.optim.AdamW([("weight", weight)], lr=torch.tensor(0.1))
optimizer.add_param_group({"params": [("half", half), ("empty", empty)], "lr": 0.25, "note": "mine"})
handle = optimizer.register_step_pre_hook(lambda *_: events.append("before"))
optimizer.register_step_post_hook(lambda *_: events.append("after"))
scheduler = torch.optim.lr_scheduler.StepLR(optimizer, 1, 0.5)
kept = []
for step in range(3):
    ((weight * weight).sum() + half.float().sum() + empty.sum()).backward()
    kept.append(weight.grad)
    optimizer.step()
    scheduler.step()
    optimizer.zero_grad(set_to_none=step != 1)
    handle.remove()


def error_of(call):
    try:
        call()
    except Exception as error:
        return type(error).__name__


errors = [
    error_of(lambda: torch.optim.SGD([], 0.1)),
    error_of(lambda: torch.optim.SGD(weight, 0.1)),
    error_of(lambda: torch.optim.SGD([weight * 2], 0.1)),
    error_of(lambda: torch.optim.Adam([weight], -1)),
    error_of(lambda: torch.optim.SGD([{"params": [weight]}, {"params": [weight]}], 0.1)),
    error_of(lambda: torch.optim.SGD([weight], 0.1).load_state_dict(optimizer.state_dict())),
]

model = nn.Sequential(nn.Linear(2, 2), nn.BatchNorm1d(2))
averages = [
    swa_utils.AveragedModel(model),
    swa_utils.AveragedModel(model, multi_avg_fn=swa_utils.get_ema_multi_avg_fn(0.9), use_buffers=True),
    swa_utils.AveragedModel(model, avg_fn=lambda average, current, count: 0.5 * average + 0.25 * current),
]
batches = [torch.tensor([[1.0, 2], [3, 5], [0, k]]) for k in range(3)]
for step, batch in enumerate(batches):
    for parameter in model.parameters():
        nn.init.constant_(parameter, step + 0.5)
    model(batch)
    for average in averages:
        average.update_parameters(model)
swa_utils.update_bn(batches, averages[0])

result = [weight, half, kept, weight.grad, events, errors, copy.deepcopy(optimizer).state_dict()]
result.append([average.state_dict() for average in averages])

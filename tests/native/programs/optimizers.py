"""Optimizers with groups and saved state, under each scheduler."""

import io

import torch
from torch import nn, optim
from torch.optim import lr_scheduler

torch.manual_seed(0)
OPTIMIZERS = [
    lambda given: optim.SGD(given, 0.1, weight_decay=0.1),
    lambda given: optim.SGD(given, lr=0.1, momentum=0.9, nesterov=True),
    lambda given: optim.Adam(given, lr=0.01, betas=(0.8, 0.9), eps=1e-3, weight_decay=0.1),
    lambda given: optim.Adam(given, amsgrad=True, foreach=False),
    lambda given: optim.AdamW(given, 0.01),
    lambda given: optim.RMSprop(given, momentum=0.5, centered=True, eps=1e-3, weight_decay=0.1),
    lambda given: optim.Adagrad(given, 0.05, weight_decay=0.1),
    lambda given: optim.Adadelta(given, 0.7),
]
SCHEDULERS = [
    lambda steered: lr_scheduler.StepLR(steered, 2, gamma=0.5),
    lambda steered: lr_scheduler.MultiStepLR(steered, [1, 3]),
    lambda steered: lr_scheduler.ExponentialLR(steered, 0.8),
    lambda steered: lr_scheduler.CosineAnnealingLR(steered, T_max=3),
    lambda steered: lr_scheduler.CosineAnnealingWarmRestarts(steered, 2, T_mult=2),
    lambda steered: lr_scheduler.LambdaLR(steered, lambda step: (step + 1) / 4),
    lambda steered: lr_scheduler.LinearLR(steered, 0.2, total_iters=3),
    lambda steered: lr_scheduler.PolynomialLR(steered, 6, 2),
]


def build(make):
    model = nn.Sequential(nn.Linear(3, 4), nn.Tanh(), nn.Linear(4, 1))
    return model, make(
        [{"params": model[0].parameters(), "lr": 0.03}, {"params": model[2].parameters(), "weight_decay": 0}]
    )


def step(model, optimizer):
    optimizer.zero_grad()
    loss = model(torch.randn(6, 3)).square().mean()
    loss.backward()
    nn.utils.clip_grad_norm_((each for each in model.parameters()), 0.5)
    optimizer.step()
    return loss


for make, schedule in zip(OPTIMIZERS, SCHEDULERS):
    model, optimizer = build(make)
    scheduler = schedule(optimizer)
    for _ in range(4):
        step(model, optimizer)
        scheduler.step()
        rates = scheduler.get_last_lr()
    torch.save([model.state_dict(), optimizer.state_dict()], file := io.BytesIO())
    file.seek(0)
    model, optimizer = build(make)
    for owner, state in zip((model, optimizer), torch.load(file)):
        owner.load_state_dict(state)
    for _ in range(2):
        step(model, optimizer)
        for group in optimizer.param_groups:
            group["lr"] *= 0.5

for make in OPTIMIZERS[1:5]:
    model, optimizer = build(make)
    scheduler = lr_scheduler.OneCycleLR(optimizer, [0.1, 0.05], total_steps=7, pct_start=0.4)
    for _ in range(7):
        step(model, optimizer)
        scheduler.step()

optimizer = optim.AdamW(model.parameters(), lr=0)
optimizer.param_groups[0]["lr"], optimizer.param_groups[0]["weight_decay"] = 0.1, 0.5
step(model, optimizer)

optimizer = optim.SGD(model.parameters(), lr=0.1)
plateau = lr_scheduler.ReduceLROnPlateau(optimizer, patience=0, factor=0.5)
for _ in range(5):
    plateau.step(step(model, optimizer).item())

point = torch.randn(3, requires_grad=True)
for make in OPTIMIZERS:
    optimizer = make([point])
    optimizer.zero_grad()
    point.square().sum().backward()
    optimizer.step()

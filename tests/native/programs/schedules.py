"""Paddle's own optimizers and schedulers, where a project leaves their groups and members alone."""

import torch
from torch import nn, optim
from torch.optim import lr_scheduler

torch.manual_seed(0)
model = nn.Linear(3, 1)


def train(optimizer, scheduler, needs_loss=False):
    for _ in range(6):
        optimizer.zero_grad()
        loss = model(torch.randn(6, 3)).square().mean()
        loss.backward()
        optimizer.step()
        scheduler.step(*[loss] * needs_loss)
        print(f"{optimizer.param_groups[0]['lr']:.6f}")


def stepwise(at_milestones):
    optimizer = optim.SGD(model.parameters(), 0.1, momentum=0.9)
    if at_milestones:
        scheduler = lr_scheduler.MultiStepLR(optimizer, [1, 3])  # a comment stays on its line
    else:
        scheduler = lr_scheduler.StepLR(optimizer, 2, gamma=0.5)
    train(optimizer, scheduler)


stepwise(True)
stepwise(False)
first = optim.Adagrad(model.parameters(), weight_decay=0.1)
decay = lr_scheduler.ExponentialLR(first, 0.8)
train(first, decay)
second = optim.Adadelta(model.parameters())
cosine = lr_scheduler.CosineAnnealingLR(second, T_max=4, eta_min=0.01)
train(second, cosine)
third = optim.Adam(model.parameters())
restarts = lr_scheduler.CosineAnnealingWarmRestarts(third, 2, T_mult=2)
train(third, restarts)
fourth = optim.AdamW(model.parameters())
warm_up = lr_scheduler.LambdaLR(fourth, lr_lambda=lambda step: (step + 1) / 4)
train(fourth, warm_up)
fifth = optim.SGD(model.parameters(), 0.1)
plateau = lr_scheduler.ReduceLROnPlateau(fifth, patience=0, factor=0.5)
train(fifth, plateau, needs_loss=True)
# Paddle has no such schedulers, so helpers steer its optimizers.
sixth = optim.SGD(model.parameters(), 0.1)
factors = lr_scheduler.MultiplicativeLR(sixth, lambda step: 1 / (step + 1))
train(sixth, factors)
last = optim.Adam(model.parameters())
train(last, lr_scheduler.LinearLR(last, 0.2, total_iters=3))

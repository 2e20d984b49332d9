"""Each model trains on its own card, whichever was used last."""

import torch
from torch import nn

devices = ["cuda:0", "cuda:1"] if torch.cuda.device_count() > 1 else ["cpu", "cpu"]
models = [nn.Sequential(nn.Linear(2, 2), nn.BatchNorm1d(2), nn.ReLU()).to(device) for device in devices]
for model in models:
    nn.init.eye_(model[0].weight), nn.init.zeros_(model[0].bias)
optimizers = [torch.optim.SGD(model.parameters(), 0.1, momentum=0.9) for model in models]
for _ in range(2):
    losses = [model(torch.arange(6.0).view(3, 2).to(device)).pow(2).mean() for model, device in zip(models, devices)]
    for loss in losses:
        loss.backward()
    for optimizer in optimizers:
        optimizer.step()
result = [losses, [(model[1].weight, str(model[1].weight.device) == at) for model, at in zip(models, devices)]]

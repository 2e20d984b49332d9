"""What the models share."""

import torch
import torch.nn.functional as F


def training(model, optimizer, inputs, targets):
    def step():
        optimizer.zero_grad()
        F.cross_entropy(model(inputs), targets).backward()
        optimizer.step()

    return step


def inference(model, *inputs):
    model.eval()

    def step():
        with torch.no_grad():
            return model(*inputs)

    return step

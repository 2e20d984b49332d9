"""A state_dict still shows the weights after inference, in which cuDNN's kernel moves those that it is given."""

import torch
from torch import nn

device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
layer, x = nn.LSTM(2, 3, 2, bidirectional=True).to(device), torch.linspace(0, 1, 8, device=device).view(4, 1, 2)
state, row = layer.state_dict(), layer.weight_ih_l0.detach()[0]
with torch.no_grad():
    layer(x)
    for number, weight in enumerate(state.values()):
        weight.copy_(torch.arange(weight.numel()).add(number).sin().view_as(weight) / 2)
    row.fill_(0.25)
    inferred = layer(x)
layer(x)[0].sum().backward()
result = [inferred, layer.weight_ih_l0, [each.grad for each in layer.parameters()]]

"""A loss on the Jacobian-vector product of an LSTM."""

import torch

lstm = torch.nn.LSTM(2, 2)
for parameter in lstm.parameters():
    parameter.data.copy_(torch.linspace(-1, 1, parameter.numel()).view_as(parameter))
steps = torch.linspace(0, 1, 6).view(3, 1, 2)
_, tangent = torch.autograd.functional.jvp(lambda x: lstm(x)[0], steps, steps.flip(0), create_graph=True)
tangent.square().sum().backward()
result = tangent, [parameter.grad for parameter in lstm.parameters()]

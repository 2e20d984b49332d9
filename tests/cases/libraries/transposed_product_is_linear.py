"""Tests of libraries compare the two bit for bit."""
import torch

x, weight = torch.arange(50.0).view(10, 5).sin(), torch.arange(25.0).view(5, 5).cos()
result = torch.equal(x @ weight.t(), torch.nn.functional.linear(x, weight))

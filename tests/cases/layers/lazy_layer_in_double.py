"""A lazy layer may change dtype before it knows its shapes."""
import torch

layer = torch.nn.LazyConv1d(2, 3).double()
output = layer(torch.ones(1, 2, 5, dtype=torch.float64))
result = [list(output.shape), output.dtype == layer.weight.dtype == torch.float64]

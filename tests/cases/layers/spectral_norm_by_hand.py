"""Two forward passes assign `u.data` before one backward pass, which in torch reads the later values for both."""
import torch
import torch.nn.functional as F
from torch import nn

layer = nn.Module()
layer.w = nn.Parameter(torch.tensor([[1.0, 2.0], [-3.0, 0.5]]))
layer.u = nn.Parameter(torch.tensor([1.0, 0.0]), requires_grad=False)
layer.v = nn.Parameter(torch.tensor([0.0, 1.0]), requires_grad=False)


def forward(x):
    w, u, v = layer.w, layer.u, layer.v
    v.data = F.normalize(torch.mv(w.data.t(), u.data), dim=0)
    u.data = F.normalize(torch.mv(w.data, v.data), dim=0)
    return (x @ (w / u.dot(w.mv(v)))).sum()


result = []
for _ in range(2):
    (forward(torch.ones(2)) - 2 * forward(torch.arange(2.0))).backward()
    result += [layer.w.grad.clone(), layer.state_dict(), layer.u.data, layer.v.detach()]

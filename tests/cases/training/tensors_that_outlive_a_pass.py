"""A view, copy or cast of a leaf is made once and serves every step, as the points of a physics-informed network do."""
import torch
from torch import nn

FORMS = [
    lambda x: x.view(-1, 1),
    lambda x: x.unsqueeze(1).double().clone(),
    lambda x: torch.cat([x[:, None], x[:, None]], 1).to(torch.float64),
    lambda x: torch.stack(torch.meshgrid(x, x, indexing="ij"), -1).reshape(-1, 2),
    lambda x: x.repeat(2, 1).t().contiguous(),
]
result = []
for form in FORMS:
    leaf = torch.linspace(0, 1, 3, requires_grad=True)
    points, weight = form(leaf), torch.tensor(0.5, requires_grad=True)
    for _ in range(3):
        (slope,) = torch.autograd.grad((points * weight).tanh().sum(), points, create_graph=True)
        slope.square().mean().backward()
        result.append(torch.autograd.grad(points.square().sum(), leaf))
    result += [leaf.grad, weight.grad]

table = nn.Parameter(torch.ones(2, 3))
tied, optimizer = table.t(), torch.optim.SGD([table], lr=0.1)
for _ in range(3):
    optimizer.zero_grad()
    nn.functional.layer_norm(tied * torch.arange(2), [2]).mul(tied).sum().backward()
    optimizer.step()
result += [table, tied]

latent = torch.ones(3, requires_grad=True)
batch, watched, optimizer = latent.expand(2, 3), latent.detach().expand(2, 3), torch.optim.Adam([latent], lr=0.1)
for _ in range(2):
    (batch * torch.arange(3) * batch.detach().clone()).sum().backward()
    optimizer.step()
    result.append(watched.clone())
    latent.data *= 0.5
result += [batch, latent.grad]

"""A normal cdf stays a probability far out in its tails, and a subclass may reshape a multivariate normal's events."""
import torch
from torch.distributions import MultivariateNormal, Normal


class Gridded(MultivariateNormal):
    def _extended_shape(self, sample_shape=()):
        return torch.Size([*sample_shape, 2, 2])


p = Normal(0.0, 1.0).cdf(torch.linspace(-8, 8, 20001))
x = torch.ones(1, 2, 1, 1, 1, dtype=torch.float64, requires_grad=True)
result = [
    bool(((p >= 0) & (p <= 1)).all()),
    torch.erf(torch.tensor([float("nan"), float("inf"), -0.5])),
    Gridded(torch.zeros(4), torch.eye(4) * 2).variance,
    torch.autograd.gradcheck(torch.sin, x),
    torch.eye(2).to_sparse().ndimension(),
]

import copy
import math
import pickle

import torch
import torch.nn.functional as F
from torch import distributions as pyd
from torch.distributions import Categorical, constraints
from torch.distributions.kl import kl_divergence, register_kl
from torch.distributions.normal import Normal
from torch.distributions.utils import _standard_normal, broadcast_all, lazy_property


class Tanh(pyd.transforms.Transform):
    domain = pyd.constraints.real
    codomain = pyd.constraints.interval(-1.0, 1.0)
    bijective = True
    sign = +1

    def __init__(self):
        super().__init__(cache_size=1)

    def __eq__(self, other):
        return isinstance(other, Tanh)

    def _call(self, x):
        return x.tanh()

    def _inverse(self, y):
        return y.atanh()

    def log_abs_det_jacobian(self, x, y):
        return 2.0 * (math.log(2.0) - x - F.softplus(-2.0 * x))


class Squashed(pyd.transformed_distribution.TransformedDistribution):
    def __init__(self, loc, scale):
        self.loc, self.scale = loc, scale
        self.base_dist = pyd.Normal(loc, scale)
        super().__init__(self.base_dist, [Tanh()])

    @property
    def mean(self):
        return self.transforms[0](self.loc)


class Masked(Categorical):
    def __init__(self, logits, mask):
        self.mask = mask
        super().__init__(logits=torch.where(mask, logits, -math.inf))

    def mode(self):
        return self.probs.argmax(dim=-1, keepdim=True)


class Shifted(Normal):
    def __init__(self, loc, shift):
        super().__init__(loc, 1.0)
        self.shift = shift

    def expand(self, batch_shape, _instance=None):
        new = self._get_checked_instance(Shifted, _instance)
        new.shift = self.shift + 1
        return super().expand(batch_shape, _instance=new)


class Logistic(pyd.ExponentialFamily):
    arg_constraints = {"rate": constraints.positive}
    support = constraints.positive
    _mean_carrier_measure = 0

    def __init__(self, rate, validate_args=None):
        (self.rate,) = broadcast_all(rate)
        super().__init__(self.rate.size(), validate_args=validate_args)

    @lazy_property
    def scale(self):
        return 1 / self.rate

    @property
    def _natural_params(self):
        return (-self.rate,)

    def _log_normalizer(self, x):
        return -torch.log(-x)


@register_kl(Shifted, Normal)
def shifted_normal(p, q):
    return p.loc + p.shift


def outcome(call):
    try:
        return call()
    except (ValueError, NotImplementedError) as error:
        return isinstance(error, ValueError)


loc = torch.tensor([[0.1, -0.4, 30.0]], requires_grad=True)
squashed, masked = Squashed(loc, 0.5), Masked(loc, torch.tensor([True, True, False]))
rate = torch.tensor([1.0, 3.0])
wider = Shifted(loc, 2).expand((2, 3))
result = [
    squashed.log_prob(squashed.mean),
    squashed.log_prob(squashed.rsample((4,))).isfinite(),
    kl_divergence(squashed, Squashed(loc + 1, 2.0)),
    [masked.entropy(), masked.mode(), masked.log_prob(torch.tensor([[0], [2]])), masked.sample((50,)).max() < 2],
    torch.autograd.grad(masked.entropy().sum(), loc),
    [wider.loc, wider.shift, tuple(wider.batch_shape), kl_divergence(wider, Normal(0, 1))],
    [Logistic(rate).entropy(), Logistic(rate).scale, kl_divergence(Logistic(rate), Logistic(rate + 1))],
    [repr(Normal(0, 1)), repr(Normal(rate, 1)), repr(constraints.simplex)],
    [copy.deepcopy(Normal(rate, 1)).loc, pickle.loads(pickle.dumps(pyd.LogNormal(rate, 1))).mean],
    tuple(_standard_normal(torch.Size([2]) + squashed.batch_shape, dtype=loc.dtype, device=loc.device).shape),
    [
        outcome(call)
        for call in (
            lambda: Normal(rate, -rate),
            lambda: Normal(rate * math.nan, 1),
            lambda: Normal(rate, -rate, validate_args=False).scale,
            lambda: Normal(rate, 1).log_prob(1.0),
            lambda: Normal(rate, 1).log_prob(loc),
            lambda: Logistic(-rate),
            lambda: Categorical(),
            lambda: Categorical(rate).log_prob(torch.tensor(2)),
            lambda: Categorical(rate).log_prob(torch.tensor(0.5)),
            lambda: Categorical(torch.arange(50000.0)).probs[-1],
            lambda: Categorical(torch.tensor([1, 3])).probs,
            lambda: pyd.Bernoulli(0.5).log_prob(rate),
            lambda: pyd.Poisson(rate).log_prob(torch.tensor([0, 4])),
            lambda: pyd.Uniform(1, 0),
            lambda: pyd.MultivariateNormal(rate, -torch.eye(2)),
            lambda: masked.expand((4,)),
            lambda: kl_divergence(Normal(0, 1), pyd.Cauchy(0, 1)),
        )
    ],
]

"""Every distribution against torch: its formulas, its divergences, and its samples when given torch's draws."""

import functools
import itertools
import pickle

import numpy as np
import pytest

from tests.support.parity import assert_same, run_converted, run_text
from tests.support.values import difference

# `a` and `b` are positive and `p` is a probability, each of shape (2, 3); `m` is positive definite.
DISTRIBUTIONS = """
Bernoulli(p); Bernoulli(logits=a - b); Beta(a, b); Binomial(5, p); Binomial(5, logits=a - b); Categorical(p)
Categorical(logits=a); Cauchy(a, b); Chi2(a); ContinuousBernoulli(p); ContinuousBernoulli(logits=(a - b) / 1000)
Dirichlet(a); Exponential(a); FisherSnedecor(a * 2, b * 3); Gamma(a, b); GeneralizedPareto(a, b, p - 0.4)
Geometric(p); Gumbel(a, b); HalfCauchy(a); HalfNormal(a); Independent(Normal(a, b), 1); InverseGamma(a, b)
Kumaraswamy(a, b); LKJCholesky(4, a); Laplace(a, b); LogNormal(a, p); LogisticNormal(a, b)
LowRankMultivariateNormal(a, b.T, p[0]); MixtureSameFamily(Categorical(p), Normal(a, b))
MixtureSameFamily(Categorical(p[:, 0]), Independent(Gamma(a, b), 1)); Multinomial(4, p); MultivariateNormal(a, m)
MultivariateNormal(a, precision_matrix=m); MultivariateNormal(a[0], scale_tril=m.tril() * b[:, :, None])
NegativeBinomial(a, p); Normal(a, b); OneHotCategorical(p); OneHotCategoricalStraightThrough(logits=a)
Pareto(a, b + 2); Poisson(a); RelaxedBernoulli(b[0, 0], p); RelaxedOneHotCategorical(b[0, 0], logits=a)
StudentT(a, b, p); Uniform(p / 2, p); Uniform(-a, b); VonMises(a, b); Weibull(a, b); Wishart(a[0] + 3, m)
TransformedDistribution(Normal(a, p), [D.TanhTransform(), D.AffineTransform(1, -b)])
"""
DISTRIBUTIONS = [each for line in DISTRIBUTIONS.strip().splitlines() for each in line.split("; ")]
NAMES = sorted({each.partition("(")[0] for each in DISTRIBUTIONS})
# torch approximates the gradients of gamma and beta samples, and Bessel functions, to about three digits.
APPROXIMATED = ("Beta", "Chi2", "Dirichlet", "Fisher", "Gamma", "InverseGamma", "StudentT", "VonMises")

PRELUDE = f"""
import numpy as np
import torch
from torch import distributions as D
from torch.distributions import {", ".join(NAMES)}

def parameters(seed, dtype=torch.float64):
    rng = np.random.default_rng(seed)
    a, b, p = (rng.uniform(*bounds, (2, 3)) for bounds in ((0.5, 4), (0.5, 3), (0.1, 0.9)))
    return [torch.tensor(each, dtype=dtype, requires_grad=True) for each in (a, b, p, a.T @ a + np.eye(3))]

def with_gradients(call, leaves):
    try:
        value = call()
    except NotImplementedError:
        return "not implemented"
    if not value.isfinite().all():
        return value
    found = [None] * len(leaves)
    if value.requires_grad:
        found = torch.autograd.grad(value.sin().sum(), leaves, retain_graph=True, allow_unused=True)
    return value, [torch.zeros_like(leaf) if each is None else each for leaf, each in zip(leaves, found)]

makers = {{{", ".join(f"{each!r}: lambda a, b, p, m: {each}" for each in DISTRIBUTIONS)}}}
"""

MEMBERS = """
torch.set_default_dtype(DTYPE)
result = {}
for name, make in makers.items():
    leaves = parameters(0, DTYPE)
    d = make(*leaves)
    value, wide = d.sample((4,)), d.expand((2, *d.batch_shape))
    calls = {
        "sample": lambda: value,
        # torch cannot differentiate its own Wishart samples.
        "rsample": lambda: d.rsample((2,)).detach() if "Wishart" in name else d.rsample((2,)),
        "log_prob": lambda: d.log_prob(value),
        "cdf": lambda: d.cdf(value).detach(),
        "icdf": lambda: d.icdf(torch.tensor(0.3, dtype=DTYPE)),
        "mean": lambda: d.mean,
        "mode": lambda: d.mode,
        "stddev": lambda: d.stddev,
        "entropy": d.entropy,
        "support": d.enumerate_support,
        "expanded sample": wide.sample,
        "expanded log_prob": lambda: wide.log_prob(value[0]),
    }
    result[name] = {member: with_gradients(call, leaves) for member, call in calls.items()}
    result[name]["form"] = tuple(d.batch_shape), tuple(d.event_shape), d.has_rsample, d.support.check(value)
"""

RECORD = """
import torch
from torch.utils._python_dispatch import TorchDispatchMode

draws = []

class Record(TorchDispatchMode):
    def __torch_dispatch__(self, function, types, args=(), kwargs=None):
        value = function(*args, **(kwargs or {}))
        if torch.Tag.nondeterministic_seeded in function.tags:
            draws.append(value.detach().numpy().copy())
        return value

torch.manual_seed(0)
Record().__enter__()
"""

REPLAY = """
import pickle
import paddle
from paddleport_rt._core import random as stream

draws = iter(pickle.loads({draws!r}))

def replay(request):
    drawn = next(draws)
    assert list(request.shape) == list(drawn.shape), (request, drawn.shape)
    return paddle.to_tensor(drawn, request.dtype)

stream.source = replay
"""


@functools.cache
def members_on_both(dtype):
    program = PRELUDE + MEMBERS.replace("DTYPE", f"torch.{dtype}")
    expected, draws = run_text("torch", RECORD + program + "result = result, draws")
    return expected, run_converted(REPLAY.format(draws=pickle.dumps([each.values for each in draws])) + program)


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("name", DISTRIBUTIONS)
def test_members_match_given_the_same_draws(name, dtype):
    expected, actual = (side[name] for side in members_on_both(dtype))
    for member in expected:
        loose = name.startswith(APPROXIMATED) and (member == "rsample" or name.startswith("VonMises"))
        loose |= name.startswith("ContinuousBernoulli") and dtype == "float32"  # its variance cancels badly
        # Samples near the edge of a support magnify float32 rounding.
        tolerance = 1e-2 if loose else 2e-3 if dtype == "float32" else None
        assert difference(expected[member], actual[member], tolerance=tolerance, where=member) is None


def test_divergences_match_for_every_pair():
    assert_same(
        PRELUDE
        + """
leaves = parameters(1) + parameters(2)
firsts, seconds = ({name: make(*own) for name, make in makers.items()} for own in (leaves[:4], leaves[4:]))
result = {
    f"{first} || {second}": with_gradients(lambda: D.kl_divergence(p, q), leaves)
    for first, p in firsts.items()
    for second, q in seconds.items()
    if (p.batch_shape, p.event_shape) == (q.batch_shape, q.event_shape)
}
"""
    )


def test_own_samples_follow_the_same_distribution():
    count = 1500
    program = f"""{PRELUDE}
torch.manual_seed(0)
result = {{name: make(*parameters(0, torch.float32)).sample(({count},)) for name, make in makers.items()}}
"""
    expected, actual = run_text("torch", program), run_converted(program)
    for name, level in itertools.product(DISTRIBUTIONS, (0.1, 0.5, 0.9)):
        cut = np.quantile(expected[name].values, level, axis=0) + 1e-5
        shares = [(side[name].values <= cut).mean(0) for side in (expected, actual)]
        assert abs(shares[0] - shares[1]).max() < 4.5 * (0.5 / count) ** 0.5, name

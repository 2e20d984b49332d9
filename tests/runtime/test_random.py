"""Random numbers: their distributions, their streams, and the point through which they are all drawn."""

import copy
import pickle
from pathlib import Path

import numpy as np
import paddle
import pytest
from scipy import special, stats

import paddleport_rt as rt
from paddleport_rt._core import random

N = 20_000


def blank(dtype=rt.float32):
    return rt.empty(N, dtype=dtype)


def values(tensor):
    return tensor.astype("float64").numpy()


CONTINUOUS = {
    "rand": (lambda **g: rt.rand(N, **g), stats.uniform()),
    "rand_like": (lambda **g: rt.rand_like(blank(rt.float64), **g), stats.uniform()),
    "randn": (lambda **g: rt.randn(N, **g), stats.norm()),
    "randn half": (lambda **g: rt.randn(N, dtype=rt.float16, **g), stats.norm()),
    "randn complex": (lambda **g: paddle.imag(rt.randn(N, dtype=rt.complex64, **g)), stats.norm(0, 0.5**0.5)),
    "normal of size": (lambda **g: rt.normal(2, 3, (N,), **g), stats.norm(2, 3)),
    "normal of tensors": (lambda **g: rt.normal(rt.ones(1), rt.full((N,), 2.0), **g), stats.norm(1, 2)),
    "uniform_": (lambda **g: rt.method.uniform_(blank(), -2, to=3, **g), stats.uniform(-2, 5)),
    "normal_": (lambda **g: rt.method.normal_(blank(), std=0.02, **g), stats.norm(0, 0.02)),
    "exponential_": (lambda **g: rt.method.exponential_(blank(), 2, **g), stats.expon(scale=0.5)),
    "cauchy_": (lambda **g: rt.method.cauchy_(blank(), 1, 2, **g), stats.cauchy(1, 2)),
    "log_normal_": (lambda **g: rt.method.log_normal_(blank(), **g), stats.lognorm(2, scale=np.e)),
    "gamma": (lambda **g: rt._standard_gamma(rt.full((N,), 0.4), **g), stats.gamma(0.4)),
    "dirichlet": (lambda **g: rt._sample_dirichlet(rt.tile(rt.tensor([2.0, 3]), (N, 1)), **g)[:, 0], stats.beta(2, 3)),
    "wide randint": (lambda **g: rt.randint(-(2**40), 2**41, (N,), **g), stats.uniform(-(2.0**40), 3 * 2.0**40)),
    "random_": (lambda **g: rt.method.random_(blank(rt.int64), **g), stats.uniform(0, 2.0**63)),
    "full random_": (
        lambda **g: rt.method.random_(blank(rt.int64), -(2**63), None, **g),
        stats.uniform(-(2.0**63), 2.0**64),
    ),
}
WEIGHTS, WEIGHTED = [1.0, 0, 3, 6], stats.rv_discrete(values=(range(4), [0.1, 0, 0.3, 0.6]))
DISCRETE = {
    "randint": (lambda **g: rt.randint(-2, 5, (N,), **g), stats.randint(-2, 5)),
    "randint_like": (lambda **g: rt.randint_like(blank(), 4, **g), stats.randint(0, 4)),
    "random_ bool": (lambda **g: rt.method.random_(blank(rt.bool), **g), stats.bernoulli(0.5)),
    "randperm": (lambda **g: rt.randperm(N, **g), stats.randint(0, N)),
    "bernoulli": (lambda **g: rt.bernoulli(rt.full((N,), 0.2), **g), stats.bernoulli(0.2)),
    "bernoulli_": (lambda **g: rt.method.bernoulli_(blank(rt.uint8), 0.7, **g), stats.bernoulli(0.7)),
    "geometric_": (lambda **g: rt.method.geometric_(blank(rt.int64), 0.3, **g), stats.geom(0.3)),
    "poisson": (lambda **g: rt.poisson(rt.full((N,), 4.0), **g), stats.poisson(4)),
    "binomial": (lambda **g: rt.binomial(rt.full((N,), 9.0), rt.tensor(0.3), **g), stats.binom(9, 0.3)),
    "with replacement": (lambda **g: rt.multinomial(rt.tensor(WEIGHTS), N, True, **g), WEIGHTED),
    "without": (lambda **g: rt.multinomial(rt.tile(rt.tensor(WEIGHTS), (N, 1)), 2, **g)[:, 0], WEIGHTED),
}
ALL = CONTINUOUS | DISCRETE


@pytest.mark.parametrize("name", ALL)
def test_distribution(name):
    make, expected = ALL[name]
    rt.manual_seed(0)
    points, counts = np.unique(values(make()), return_counts=True)
    # By the Dvoretzky-Kiefer-Wolfowitz bound, a right sampler exceeds this once in 4,000 seeds.
    assert np.abs(counts.cumsum() / N - expected.cdf(points)).max() < 0.015
    assert name in CONTINUOUS or (expected.pmf(points) > 0).all()


@pytest.mark.parametrize("name", ALL)
def test_a_generator_gives_the_seeded_stream_and_leaves_the_default_alone(name):
    make = ALL[name][0]
    rt.manual_seed(5)
    first, second = values(make()), values(make())
    generator, before = rt.Generator().manual_seed(5), values(rt.get_rng_state())
    assert np.array_equal(values(make(generator=generator)), first)
    assert np.array_equal(values(make(generator=generator)), second)
    assert not np.array_equal(first, second)
    assert np.array_equal(values(rt.get_rng_state()), before)


@pytest.mark.parametrize("name", ALL)
def test_each_operation_is_one_replaceable_draw(name, monkeypatch):
    seen = []
    monkeypatch.setattr(random, "source", lambda draw: seen.append(draw) or rt.zeros(draw.shape, dtype=draw.dtype))
    assert not values(ALL[name][0]()).any()
    assert len(seen) == 1


def test_saved_states_restore_the_stream():
    rt.manual_seed(-1)
    rt.randn(3)
    state = rt.get_rng_state()
    with rt.random.fork_rng():
        expected = rt.randn(3).tolist()
        rt.manual_seed(1)
    assert rt.initial_seed() == 2**64 - 1
    assert rt.randn(3).tolist() == expected
    rt.set_rng_state(state)
    assert rt.randn(3).tolist() == expected
    generator = rt.Generator().set_state(state)
    for each in (copy.deepcopy(generator), pickle.loads(pickle.dumps(generator)), generator.clone_state(), generator):
        assert rt.randn(3, generator=each).tolist() == expected


def test_a_state_that_release_0_1_0_saved_continues_its_stream():
    saved = rt.load(Path(__file__).with_name("stored") / "random_state.pt")
    rt.set_rng_state(saved["state"])
    assert rt.randn(4).tolist() == saved["next"].tolist()


def test_a_state_from_torch_is_refused():
    with pytest.raises(NotImplementedError, match="not saved on Paddle"):
        rt.set_rng_state(rt.zeros(5056, dtype=rt.uint8))


@pytest.mark.parametrize("dtype", [rt.float16, rt.bfloat16])
def test_rounding_never_reaches_the_upper_end(dtype):
    assert values(rt.rand(N, dtype=dtype)).max() < 1


@pytest.mark.parametrize(
    "call",
    [
        lambda: rt.randint(3, 3, (1,)),
        lambda: rt.randint(300, (1,), dtype=rt.uint8),
        lambda: rt.rand(1, dtype=rt.int64),
        lambda: rt.normal(rt.ones(1), -1.0),
        lambda: rt.bernoulli(rt.tensor([1.5])),
        lambda: rt.poisson(rt.tensor([-1.0])),
        lambda: rt.multinomial(rt.zeros(2), 1),
        lambda: rt.multinomial(rt.tensor([float("nan"), 1]), 1),
        lambda: rt.multinomial(rt.ones(2), 3),
    ],
)
def test_impossible_parameters_raise(call):
    with pytest.raises(RuntimeError):
        call()


@pytest.mark.parametrize("alpha", [0.05, 0.7, 3.0, 400.0])
def test_sample_derivatives_follow_the_quantile(alpha):
    levels, step = np.array([0.01, 0.3, 0.6, 0.99]), alpha * 1e-5
    own = rt.full((4,), alpha, dtype=rt.float64)

    def slope(quantile):
        return (quantile(alpha + step) - quantile(alpha - step)) / (2 * step)

    found = rt._standard_gamma_grad(own, rt.tensor(special.gammaincinv(alpha, levels)))
    np.testing.assert_allclose(values(found), slope(lambda a: special.gammaincinv(a, levels)), rtol=1e-4)
    x = special.betaincinv(alpha, 2, levels)
    found = values(rt._dirichlet_grad(rt.tensor(x), own, own + 2)) * (1 - x)
    np.testing.assert_allclose(found, slope(lambda a: special.betaincinv(a, 2, levels)), rtol=1e-4)


def test_gamma_samples_carry_their_derivative():
    alpha = rt.tensor([0.5, 4.0], requires_grad=True)
    sample = rt._standard_gamma(alpha)
    sample.sum().backward()
    assert alpha.grad.tolist() == rt._standard_gamma_grad(alpha, sample).tolist()

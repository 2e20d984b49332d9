"""The closed forms of KL(p || q), for the pairs of distributions that torch has them for."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Sequence
from typing import Any

from .._core.dtypes import Tensor
from .._core.moves import beside
from .._functions import (
    as_tensor,
    diag_embed,
    digamma,
    erf,
    exp,
    expm1,
    full,
    lgamma,
    log,
    log1p,
    sqrt,
    square,
    where,
    xlogy,
)
from ..nn.functional import logsigmoid
from ._tensors import EULER_GAMMA, everywhere, log_beta, whitened_square
from .bernoulli import Bernoulli
from .beta import Beta
from .binomial import Binomial
from .categorical import Categorical
from .cauchy import Cauchy
from .continuous_bernoulli import ContinuousBernoulli
from .dirichlet import Dirichlet
from .exp_family import ExponentialFamily
from .exponential import Exponential
from .gamma import Gamma
from .geometric import Geometric
from .gumbel import Gumbel
from .half_normal import HalfNormal
from .laplace import Laplace
from .lowrank_multivariate_normal import LowRankMultivariateNormal
from .multivariate_normal import MultivariateNormal
from .normal import Normal
from .one_hot_categorical import OneHotCategorical
from .pareto import Pareto
from .poisson import Poisson
from .uniform import Uniform

Divergence = Callable[[Any, Any], Tensor]

DIVERGENCES: dict[tuple[type, type], Divergence] = {}


def _between(firsts: Sequence[type], *seconds: type) -> Callable[[Divergence], Divergence]:
    """With no second types, each first one is paired with itself."""

    def register(function: Divergence) -> Divergence:
        DIVERGENCES.update({(first, second): function for first in firsts for second in seconds or [first]})
        return function

    return register


def _infinite_where(condition: Tensor, divergence: Tensor) -> Tensor:
    return where(condition, math.inf, divergence)


def _outcome_term(p_probs: Tensor, q_probs: Tensor, log_ratio: Tensor) -> Tensor:
    return where(p_probs == 0, 0.0, _infinite_where(q_probs == 0, p_probs * log_ratio))


@_between([ExponentialFamily])
def _bregman(p: Any, q: Any) -> Tensor:
    if type(p) is not type(q):
        raise NotImplementedError("The divergence between different exponential families has no general form")
    # torch sums every parameter over the event dimensions here, even one that has none.
    tangent, point = p._tangent(len(q.event_shape)), q._natural_params  # a subclass's code runs in torch's order
    return q._log_normalizer(*point) - tangent(point)


@_between([Bernoulli])
def _bernoulli(p: Any, q: Any) -> Tensor:
    hit = _outcome_term(p.probs, q.probs, logsigmoid(p.logits) - logsigmoid(q.logits))
    return hit + _outcome_term(1 - p.probs, 1 - q.probs, logsigmoid(-p.logits) - logsigmoid(-q.logits))


@_between([Binomial])
def _binomial(p: Any, q: Any) -> Tensor:
    if not everywhere(p.total_count >= q.total_count):
        raise NotImplementedError("the KL divergence of two Binomials needs p.total_count >= q.total_count")
    per_trial = p.probs * (p.logits - q.logits) + log1p(-p.probs) - log1p(-q.probs)
    return _infinite_where(p.total_count > q.total_count, p.total_count * per_trial)


@_between([Categorical, OneHotCategorical])
def _categorical(p: Any, q: Any) -> Tensor:
    return _outcome_term(p.probs, q.probs, p.logits - q.logits).sum(-1)


@_between([Geometric])
def _geometric(p: Any, q: Any) -> Tensor:
    return -p.entropy() - q.logits - log1p(-q.probs) / p.probs


@_between([Poisson])
def _poisson(p: Any, q: Any) -> Tensor:
    return q.rate - p.rate + p.rate * (log(p.rate) - log(q.rate))


@_between([Bernoulli], Poisson)
def _bernoulli_poisson(p: Any, q: Any) -> Tensor:
    return q.rate - p.probs * log(q.rate) - p.entropy()


@_between([Dirichlet])
def _dirichlet(p: Any, q: Any) -> Tensor:
    normalizers = q._log_normalizer(q.concentration) - p._log_normalizer(p.concentration)
    return normalizers + ((p.concentration - q.concentration) * p._mean_log()).sum(-1)


@_between([Beta])
def _beta(p: Any, q: Any) -> Tensor:
    return _dirichlet(p._dirichlet, q._dirichlet)


@_between([Normal, HalfNormal])
def _normal(p: Any, q: Any) -> Tensor:
    p, q = (p.base_dist, q.base_dist) if isinstance(p, HalfNormal) else (p, q)
    ratio = square(p.scale / q.scale)
    return 0.5 * (square((p.loc - q.loc) / q.scale) + ratio - log(ratio) - 1)


@_between([Cauchy])
def _cauchy(p: Any, q: Any) -> Tensor:
    return log((square(p.scale + q.scale) + square(p.loc - q.loc)) / (4 * p.scale * q.scale))


@_between([MultivariateNormal, LowRankMultivariateNormal], MultivariateNormal, LowRankMultivariateNormal)
def _multivariate_normal(p: Any, q: Any) -> Tensor:
    if p.event_shape != q.event_shape:
        raise ValueError("the KL divergence of two multivariate normals needs one event_shape")
    low_rank_q = isinstance(q, LowRankMultivariateNormal)
    whiten = q._whitened_square if low_rank_q else functools.partial(whitened_square, q._unbroadcasted_scale_tril)
    if not isinstance(p, LowRankMultivariateNormal):
        trace = whiten(p._unbroadcasted_scale_tril)
    elif low_rank_q:  # without forming a full matrix
        precisions = 1 / q._unbroadcasted_cov_diag - square(q._correction()).sum(-2)
        trace = whiten(p._unbroadcasted_cov_factor) + (p._unbroadcasted_cov_diag * precisions).sum(-1)
    else:
        trace = whiten(p._unbroadcasted_cov_factor) + whiten(diag_embed(sqrt(p._unbroadcasted_cov_diag)))
    return q.entropy() - p.entropy() + 0.5 * (trace + whiten((p.loc - q.loc).unsqueeze(-1)) - p.event_shape[0])


# Each of the rest is the mean of -log q under p, which takes one or two expectations, less the entropy of p.


def _mean_log(p: Any) -> Tensor:
    if isinstance(p, Uniform):
        return _mean_log_between(p.low, p.high)
    if isinstance(p, Beta):
        return p._dirichlet._mean_log()[..., 0]
    if isinstance(p, Pareto):
        return log(p.scale) + 1 / p.alpha
    return (digamma(p.concentration) if isinstance(p, Gamma) else -EULER_GAMMA) - log(p.rate)


def _mean_log_between(low: Tensor, high: Tensor) -> Tensor:
    return (xlogy(high, high) - xlogy(low, low)) / (high - low) - 1


def _log_mean_exp(p: Any, t: Tensor) -> Tensor:
    """The logarithm of the mean of exp(-t x)."""
    if isinstance(p, Normal):
        return square(t * p.scale) / 2 - t * p.loc
    if isinstance(p, Gumbel):
        return lgamma(1 + t * p.scale) - t * p.loc
    if isinstance(p, Uniform):
        width = t * (p.high - p.low)
        return log(-expm1(-width) / width) - t * p.low
    return -(p.concentration if isinstance(p, Gamma) else 1) * log1p(t / p.rate)


def _within(p: Any, low: Any, high: Any, divergence: Tensor) -> Tensor:
    """Infinite where p reaches beyond these bounds."""
    start, end = getattr(p.support, "lower_bound", -math.inf), getattr(p.support, "upper_bound", math.inf)
    for beyond in (start < low, end > high):
        divergence = _infinite_where(as_tensor(beyond), divergence)
    return divergence


@_between([Beta, ContinuousBernoulli, Exponential, Gamma, Gumbel, Laplace, Pareto, Uniform], Normal)
def _to_normal(p: Any, q: Any) -> Tensor:
    return q.entropy() - 0.5 + (p.variance + square(p.mean - q.loc)) / (2 * square(q.scale)) - p.entropy()


@_between([Beta, ContinuousBernoulli, Exponential, Gamma, Pareto, Uniform], Exponential)
def _to_exponential(p: Any, q: Any) -> Tensor:
    return _within(p, 0, math.inf, q.rate * p.mean - log(q.rate) - p.entropy())


@_between([Beta, Exponential, Gamma, Pareto, Uniform], Gamma)
def _to_gamma(p: Any, q: Any) -> Tensor:
    shape = q.concentration
    cross_entropy = lgamma(shape) - shape * log(q.rate) - (shape - 1) * _mean_log(p) + q.rate * p.mean
    return _within(p, 0, math.inf, cross_entropy - p.entropy())


@_between([Exponential, Gamma, Gumbel, Normal, Uniform], Gumbel)
def _to_gumbel(p: Any, q: Any) -> Tensor:
    return (
        log(q.scale) + (p.mean - q.loc) / q.scale + exp(q.loc / q.scale + _log_mean_exp(p, 1 / q.scale)) - p.entropy()
    )


@_between([Laplace, Normal], Laplace)
def _to_laplace(p: Any, q: Any) -> Tensor:
    gap = abs(p.loc - q.loc) / p.scale
    if isinstance(p, Laplace):
        distance = gap + exp(-gap)
    else:
        distance = math.sqrt(2 / math.pi) * exp(-square(gap) / 2) + gap * erf(gap / math.sqrt(2))
    return log(2 * q.scale) + distance * p.scale / q.scale - p.entropy()


@_between([Beta, ContinuousBernoulli, Uniform], Uniform)
def _to_uniform(p: Any, q: Any) -> Tensor:
    return _within(p, q.low, q.high, q.entropy() - p.entropy())


@_between([Beta, ContinuousBernoulli, Uniform], ContinuousBernoulli)
def _to_continuous_bernoulli(p: Any, q: Any) -> Tensor:
    return _within(p, 0, 1, -p.mean * q.logits - log1p(-q.probs) - q._cont_bern_log_norm() - p.entropy())


@_between([Uniform], Beta)
def _to_beta(p: Any, q: Any) -> Tensor:
    a, b = q.concentration1, q.concentration0
    cross_entropy = log_beta(a, b) - (a - 1) * _mean_log(p) - (b - 1) * _mean_log_between(1 - p.high, 1 - p.low)
    return _within(p, 0, 1, cross_entropy - p.entropy())


@_between([Pareto, Uniform], Pareto)
def _to_pareto(p: Any, q: Any) -> Tensor:
    cross_entropy = (q.alpha + 1) * _mean_log(p) - q.alpha * log(q.scale) - log(q.alpha)
    return _within(p, q.scale, math.inf, cross_entropy - p.entropy())


@_between([Beta, ContinuousBernoulli, Exponential, Gamma, Gumbel, Laplace, Normal], Pareto)
@_between([Exponential, Gamma, Gumbel, Laplace, Normal, Pareto], Beta, ContinuousBernoulli, Uniform)
@_between([Gumbel, Laplace, Normal], Exponential, Gamma)
@_between([Poisson], Bernoulli, Binomial)
def _beyond_support(p: Any, q: Any) -> Tensor:
    return beside(full(p.batch_shape, math.inf, dtype=(mean := p.mean).dtype), mean)

"""The commonest distributions, with torch's parameters and shapes."""

import math
from typing import Any

import paddle
import paddle.nn.functional as F

from .dispatch import _like, _result_type
from .linalg import solve_triangular
from .tensors import broadcast_tensors, log_softmax


class Normal(paddle.distribution.Distribution):
    validates = True

    def __init__(self, loc: Any, scale: Any, validate_args: bool | None = None) -> None:
        dtype = _result_type(loc, scale, 0.0)
        self.loc, self.scale = broadcast_tensors(_like(loc, dtype), _like(scale, dtype))
        if (self.validates if validate_args is None else validate_args) and not (self.scale > 0).all():
            raise ValueError("the scale of a normal distribution must be above zero")
        super().__init__(self.loc.shape)

    @staticmethod
    def set_default_validate_args(value: bool) -> None:
        Normal.validates = value

    mean = property(lambda self: self.loc)
    mode = property(lambda self: self.loc)
    stddev = property(lambda self: self.scale)
    variance = property(lambda self: self.scale.square())

    def sample(self, sample_shape: Any = ()) -> Any:
        shape = [*sample_shape, *self.loc.shape]
        return paddle.normal(self.loc.detach().expand(shape), self.scale.detach().expand(shape))

    def rsample(self, sample_shape: Any = ()) -> Any:
        return self.loc + paddle.randn([*sample_shape, *self.loc.shape], self.loc.dtype) * self.scale

    def log_prob(self, value: Any) -> Any:
        return -((value - self.loc) / self.scale).square() / 2 - self.scale.log() - math.log(2 * math.pi) / 2

    def cdf(self, value: Any) -> Any:
        return (1 + ((value - self.loc) / (self.scale * math.sqrt(2))).erf()) / 2

    def entropy(self) -> Any:
        return self.scale.log() + math.log(2 * math.pi * math.e) / 2

    def kl_divergence(self, other: Any) -> Any:
        ratio = (self.scale / other.scale).square()
        return (ratio + ((self.loc - other.loc) / other.scale).square() - 1 - ratio.log()) / 2


class Uniform(paddle.distribution.Distribution):
    def __init__(self, low: Any, high: Any) -> None:
        dtype = _result_type(low, high, 0.0)
        self.low, self.high = broadcast_tensors(_like(low, dtype), _like(high, dtype))
        super().__init__(self.low.shape)

    mean = property(lambda self: (self.low + self.high) / 2)

    def sample(self, sample_shape: Any = ()) -> Any:
        return self.rsample(sample_shape).detach()

    def rsample(self, sample_shape: Any = ()) -> Any:
        return self.low + paddle.rand([*sample_shape, *self.low.shape], self.low.dtype) * (self.high - self.low)

    def log_prob(self, value: Any) -> Any:
        return ((self.low <= value) & (value < self.high)).astype(self.low.dtype).log() - self.entropy()

    def entropy(self) -> Any:
        return (self.high - self.low).log()


class Independent(paddle.distribution.Distribution):
    def __init__(self, base_distribution: Any, reinterpreted_batch_ndims: int) -> None:
        self.base_dist, self.reinterpreted_batch_ndims = base_distribution, reinterpreted_batch_ndims
        shape = base_distribution.batch_shape
        cut = len(shape) - reinterpreted_batch_ndims
        super().__init__(shape[:cut], (*shape[cut:], *base_distribution.event_shape))

    mean = property(lambda self: self.base_dist.mean)
    stddev = property(lambda self: self.base_dist.stddev)
    variance = property(lambda self: self.base_dist.variance)

    def summed(self, values: Any) -> Any:
        count = self.reinterpreted_batch_ndims
        return values.sum(list(range(-count, 0))) if count else values

    def sample(self, sample_shape: Any = ()) -> Any:
        return self.base_dist.sample(sample_shape)

    def rsample(self, sample_shape: Any = ()) -> Any:
        return self.base_dist.rsample(sample_shape)

    def log_prob(self, value: Any) -> Any:
        return self.summed(self.base_dist.log_prob(value))

    def entropy(self) -> Any:
        return self.summed(self.base_dist.entropy())

    def kl_divergence(self, other: Any) -> Any:
        return self.summed(self.base_dist.kl_divergence(other.base_dist))


class Categorical(paddle.distribution.Distribution):
    def __init__(self, probs: Any = None, logits: Any = None) -> None:
        if logits is None:
            self.probs, margin = probs / probs.sum(-1, keepdim=True), paddle.finfo(probs.dtype).eps
            self.logits = self.probs.clip(margin, 1 - margin).log()
        else:
            self.logits = log_softmax(logits, -1)
            self.probs = self.logits.exp()
        super().__init__(self.probs.shape[:-1])

    mode = property(lambda self: self.probs.argmax(-1))

    def sample(self, sample_shape: Any = ()) -> Any:
        drawn = paddle.multinomial(
            self.probs.detach().reshape([-1, self.probs.shape[-1]]), math.prod(sample_shape), True
        )
        return drawn.T.reshape([*sample_shape, *self.probs.shape[:-1]])

    def log_prob(self, value: Any) -> Any:
        index, logits = broadcast_tensors(value.astype(self.logits.dtype).unsqueeze(-1), self.logits)
        return logits.take_along_axis(index.detach()[..., :1].astype("int64"), -1).squeeze(-1)

    def entropy(self) -> Any:
        return -(self.logits.clip(paddle.finfo(self.logits.dtype).min) * self.probs).sum(-1)

    def kl_divergence(self, other: Any) -> Any:
        is_impossible = self.probs == 0
        gaps = self.logits.masked_fill(is_impossible, 0) - other.logits.masked_fill(is_impossible, 0)
        return (self.probs * gaps).masked_fill((other.probs == 0) & ~is_impossible, math.inf).sum(-1)


class Bernoulli(paddle.distribution.Distribution):
    def __init__(self, probs: Any = None, logits: Any = None) -> None:
        given = probs if logits is None else logits
        given = _like(given, _result_type(given, 0.0))
        self.probs = given if logits is None else F.sigmoid(given)
        self.logits = paddle.logit(given, paddle.finfo(given.dtype).eps) if logits is None else given
        super().__init__(given.shape)

    mean = property(lambda self: self.probs)
    mode = property(lambda self: (self.probs > 0.5).astype(self.probs.dtype).masked_fill(self.probs == 0.5, math.nan))

    def sample(self, sample_shape: Any = ()) -> Any:
        return paddle.bernoulli(self.probs.detach().expand([*sample_shape, *self.probs.shape]))

    def log_prob(self, value: Any) -> Any:
        return F.log_sigmoid(self.logits) - (1 - value) * self.logits

    def entropy(self) -> Any:
        return -self.log_prob(self.probs)

    def kl_divergence(self, other: Any) -> Any:
        return self.log_prob(self.probs) - other.log_prob(self.probs)


class MultivariateNormal(paddle.distribution.Distribution):
    def __init__(self, loc: Any, covariance_matrix: Any = None, *, scale_tril: Any = None) -> None:
        root = paddle.linalg.cholesky(covariance_matrix) if scale_tril is None else scale_tril
        shape = paddle.broadcast_shape(loc.shape, root.shape[:-1])
        self.loc, self.scale_tril = loc.expand(shape), root.expand([*shape, shape[-1]])
        super().__init__(shape[:-1], shape[-1:])

    mean = property(lambda self: self.loc)
    variance = property(lambda self: self.scale_tril.square().sum(-1))
    stddev = property(lambda self: self.variance.sqrt())
    covariance_matrix = property(lambda self: self.scale_tril @ self.scale_tril.mT)

    def sample(self, sample_shape: Any = ()) -> Any:
        return self.rsample(sample_shape).detach()

    def rsample(self, sample_shape: Any = ()) -> Any:
        noise = paddle.randn([*sample_shape, *self.loc.shape], self.loc.dtype, device=self.loc.place)
        return self.loc + (self.scale_tril @ noise.unsqueeze(-1)).squeeze(-1)

    def _distance(self, columns: Any) -> Any:
        return solve_triangular(self.scale_tril, columns, upper=False).square().sum([-2, -1])

    def log_prob(self, value: Any) -> Any:
        return (self.loc.shape[-1] - self._distance((value - self.loc).unsqueeze(-1))) / 2 - self.entropy()

    def entropy(self) -> Any:
        return (self.scale_tril.diagonal(0, -2, -1).log() + math.log(2 * math.pi * math.e) / 2).sum(-1)

    def kl_divergence(self, other: Any) -> Any:
        return (other._distance(self.scale_tril) / 2 - other.log_prob(self.loc)) - self.entropy()

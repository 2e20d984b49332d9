"""The two commonest distributions, with torch's parameters and shapes."""

import math
from typing import Any

import paddle

from .dispatch import _like, _result_type
from .tensors import log_softmax


class Normal(paddle.distribution.Distribution):
    def __init__(self, loc: Any, scale: Any, validate_args: bool | None = None) -> None:
        dtype = _result_type(loc, scale, 0.0)
        self.loc, self.scale = paddle.broadcast_tensors([_like(loc, dtype), _like(scale, dtype)])
        if validate_args is not False and not (self.scale > 0).all():
            raise ValueError("the scale of a normal distribution must be above zero")
        super().__init__(self.loc.shape)

    mean = property(lambda self: self.loc)
    stddev = property(lambda self: self.scale)
    variance = property(lambda self: self.scale.square())

    def sample(self, sample_shape: Any = ()) -> Any:
        shape = [*sample_shape, *self.loc.shape]
        return paddle.normal(self.loc.detach().expand(shape), self.scale.detach().expand(shape))

    def rsample(self, sample_shape: Any = ()) -> Any:
        return self.loc + paddle.randn([*sample_shape, *self.loc.shape], self.loc.dtype) * self.scale

    def log_prob(self, value: Any) -> Any:
        return -((value - self.loc) / self.scale).square() / 2 - self.scale.log() - math.log(2 * math.pi) / 2

    def entropy(self) -> Any:
        return self.scale.log() + math.log(2 * math.pi * math.e) / 2


class Categorical(paddle.distribution.Distribution):
    def __init__(self, probs: Any = None, logits: Any = None) -> None:
        if logits is None:
            self.probs, margin = probs / probs.sum(-1, keepdim=True), paddle.finfo(probs.dtype).eps
            self.logits = self.probs.clip(margin, 1 - margin).log()
        else:
            self.logits = log_softmax(logits, -1)
            self.probs = self.logits.exp()
        super().__init__(self.probs.shape[:-1])

    def sample(self, sample_shape: Any = ()) -> Any:
        drawn = paddle.multinomial(self.probs.detach().reshape([-1, self.probs.shape[-1]]), math.prod(sample_shape), True)
        return drawn.T.reshape([*sample_shape, *self.probs.shape[:-1]])

    def log_prob(self, value: Any) -> Any:
        index, logits = paddle.broadcast_tensors([value.astype(self.logits.dtype).unsqueeze(-1), self.logits])
        return logits.take_along_axis(index.detach()[..., :1].astype("int64"), -1).squeeze(-1)

    def entropy(self) -> Any:
        return -(self.logits.clip(paddle.finfo(self.logits.dtype).min) * self.probs).sum(-1)

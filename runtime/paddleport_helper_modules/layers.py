"""Paddle's layers with torch's parameters, attributes and initial values."""

from typing import Any

import paddle
import paddle.nn.functional as F
from paddle import nn

from .functional import cosine_similarity, dropout1d, interpolate, prelu, threshold
from .initial_values import _reset_uniform
from .tensors import flatten, log_softmax
from .writes import _write


class Linear(paddle.compat.nn.Linear):
    """The weight is [out, in], as in a torch checkpoint."""

    def reset_parameters(self) -> None:
        _reset_uniform(self.in_features, self.weight, self.bias)


class Embedding(nn.Embedding):
    """Starts from a normal distribution. The padding's row is looked up like any other, and gets no gradient."""

    def __init__(self, num_embeddings: int, embedding_dim: int, padding_idx: int | None = None, **options: Any) -> None:
        super().__init__(num_embeddings, embedding_dim, **options)
        self.num_embeddings, self.embedding_dim = num_embeddings, embedding_dim
        self.padding_idx = padding_idx and padding_idx % num_embeddings
        if "_weight" not in options:
            self.reset_parameters()

    @classmethod
    def from_pretrained(cls, embeddings: Any, freeze: bool = True, padding_idx: int | None = None) -> Any:
        layer = cls(embeddings.shape[0], embeddings.shape[1], padding_idx, _weight=nn.Parameter(embeddings, not freeze))
        layer.weight.stop_gradient = freeze
        return layer

    def reset_parameters(self) -> None:
        self.weight.detach().normal_()
        if self.padding_idx is not None:
            self.weight.detach()[self.padding_idx] = 0

    def forward(self, input: Any) -> Any:
        rows = F.embedding(input, self.weight)
        if self.padding_idx is None:
            return rows
        return paddle.where((input == self.padding_idx).unsqueeze(-1), rows.detach(), rows)


class _InPlace(nn.Layer):
    """An activation that may write its result to its input. `inplace` is the last of its settings."""

    settings = 0

    def __init__(self, *args: Any, inplace: bool = False, **kwargs: Any) -> None:
        super().__init__(*args[: self.settings], **kwargs)
        self.inplace = inplace or any(args[self.settings :])

    def forward(self, input: Any) -> Any:
        forward = super(_InPlace, self).forward  # noqa: UP008 (`to_static` misreads a bare super())
        return _write(input, forward(input.clone())) if self.inplace else forward(input)


class ReLU(_InPlace, nn.ReLU):
    pass


class ReLU6(_InPlace, nn.ReLU6):
    pass


class SiLU(_InPlace, nn.Silu):
    pass


class SELU(_InPlace, nn.SELU):
    pass


class Mish(_InPlace, nn.Mish):
    pass


class Hardswish(_InPlace, nn.Hardswish):
    pass


class Hardsigmoid(_InPlace, nn.Hardsigmoid):
    pass


class CELU(_InPlace, nn.CELU):
    settings = 1


class LeakyReLU(_InPlace, nn.LeakyReLU):
    settings = 1
    negative_slope = property(lambda self: self._negative_slope)


class ELU(_InPlace, nn.ELU):
    settings = 1


class PReLU(nn.Layer):
    """Paddle's calls its parameter `_weight`."""

    def __init__(self, num_parameters: int = 1, init: float = 0.25) -> None:
        super().__init__()
        self.num_parameters, self.weight = num_parameters, nn.Parameter(paddle.full([num_parameters], float(init)))

    def forward(self, input: Any) -> Any:
        return prelu(input, self.weight)


class LogSoftmax(nn.LogSoftmax):
    def __init__(self, dim: int | None = None) -> None:
        super().__init__()
        self.dim = dim

    def forward(self, input: Any) -> Any:
        return log_softmax(input, int(input.ndim not in (0, 1, 3)) if self.dim is None else self.dim)


class Upsample(nn.Upsample):
    def __init__(
        self, size: Any = None, scale_factor: Any = None, mode: str = "nearest", align_corners: bool | None = None
    ) -> None:
        super().__init__(size, scale_factor, mode, align_corners)

    def forward(self, input: Any) -> Any:
        return interpolate(input, self.size, self.scale_factor, self.mode, self.align_corners)


class UpsamplingNearest2d(Upsample):
    def __init__(self, size: Any = None, scale_factor: Any = None) -> None:
        super().__init__(size, scale_factor)


class UpsamplingBilinear2d(Upsample):
    def __init__(self, size: Any = None, scale_factor: Any = None) -> None:
        super().__init__(size, scale_factor, "bilinear", True)


class Softmax(nn.Softmax):
    """With no `dim`, torch chooses one by the input's rank."""

    def __init__(self, dim: int | None = None) -> None:
        super().__init__()
        self.dim = dim

    def forward(self, input: Any) -> Any:
        return F.softmax(input, int(input.ndim not in (0, 1, 3)) if self.dim is None else self.dim)


class GLU(nn.GLU):
    def __init__(self, dim: int = -1) -> None:
        super().__init__(dim)


class Flatten(nn.Flatten):
    def __init__(self, start_dim: int = 1, end_dim: int = -1) -> None:
        super().__init__(start_dim, end_dim)

    def forward(self, input: Any) -> Any:
        return flatten(input, self.start_axis, self.stop_axis)


class Threshold(nn.Layer):
    def __init__(self, threshold: float, value: float) -> None:
        super().__init__()
        self.threshold, self.value = threshold, value

    def forward(self, input: Any) -> Any:
        return threshold(input, self.threshold, self.value)


class Dropout1d(nn.Dropout):
    def forward(self, input: Any) -> Any:
        return dropout1d(input, self.p, self.training)


class CosineSimilarity(nn.Layer):
    def __init__(self, dim: int = 1, eps: float = 1e-8) -> None:
        super().__init__()
        self.dim, self.eps = dim, eps

    def forward(self, x1: Any, x2: Any) -> Any:
        return cosine_similarity(x1, x2, self.dim, self.eps)

"""Random numbers from a generator of the project's own, and draws that Paddle makes in another way."""

import contextlib
import random
from collections.abc import Iterator
from typing import Any

import paddle
import paddle.nn.functional as F


class Generator:
    """A stream of its own. Paddle's functions take none, so it seeds Paddle's for each draw."""

    def __init__(self, device: Any = "cpu") -> None:
        self.device = device
        self.manual_seed(0)

    def manual_seed(self, seed: int) -> "Generator":
        self._seed, self._seeds = int(seed), random.Random(int(seed))
        return self

    def initial_seed(self) -> int:
        return self._seed

    @contextlib.contextmanager
    def __call__(self) -> Iterator[None]:
        states = {device: paddle.get_rng_state(device) for device in ("cpu", None)}
        paddle.seed(self._seeds.getrandbits(63))
        try:
            yield
        finally:
            for device, state in states.items():
                paddle.set_rng_state(state, device)


def initial_seed() -> int:
    return int(paddle.core.default_cpu_generator().initial_seed())


def _drawing_from(generator: Any) -> Any:
    return generator() if generator else contextlib.nullcontext()


def rand(*size: Any, generator: Any = None, **options: Any) -> Any:
    with _drawing_from(generator):
        return paddle.rand(*size, **options)


def randn(*size: Any, generator: Any = None, **options: Any) -> Any:
    with _drawing_from(generator):
        return paddle.randn(*size, **options)


def randperm(n: int, *, generator: Any = None, **options: Any) -> Any:
    with _drawing_from(generator):
        return paddle.randperm(n, **options)


def multinomial(input: Any, num_samples: int, replacement: bool = False, *, generator: Any = None) -> Any:
    with _drawing_from(generator):
        return paddle.multinomial(input, num_samples, replacement)


def randint(*bounds_and_size: Any, generator: Any = None, dtype: Any = None, device: Any = None, **named: Any) -> Any:
    *bounds, size = (*bounds_and_size, *(named.pop(name) for name in ("low", "high", "size") if name in named))
    with _drawing_from(generator):
        drawn = paddle.randint(*(int(each) for each in [0, *bounds][-2:]), shape=list(size), **named)
    return drawn.to(device or drawn.place, dtype or "int64")


def randint_like(input: Any, low: Any = 0, high: Any = None, *, dtype: Any = None) -> Any:
    drawn = paddle.randint(*(int(each) for each in ((0, low) if high is None else (low, high))), shape=input.shape)
    return drawn.to(input.place, dtype or input.dtype)


def normal(mean: Any = 0.0, std: Any = 1.0, size: Any = None, *, generator: Any = None, device: Any = None) -> Any:
    """The mean and the deviation may be tensors of different shapes."""
    with _drawing_from(generator):
        if size is not None:
            return paddle.normal(mean, std, size).to(device or paddle.get_device())
        zeros = mean * 0 + std * 0  # as in torch, each gets a gradient of zero
        return zeros + paddle.normal((zeros + mean).detach(), (zeros + std).detach())


def bernoulli_(input: Any, p: Any = 0.5) -> Any:
    """Paddle's takes only floating tensors."""
    chances = p.detach().expand(input.shape) if paddle.is_tensor(p) else input.new_full(input.shape, p, dtype="float32")
    input.detach().unsqueeze(0)[...] = paddle.bernoulli(chances).astype(input.dtype)
    return input


def gumbel_softmax(logits: Any, tau: Any = 1, hard: bool = False, eps: float = 0, dim: int = -1) -> Any:
    """`eps` has no effect in torch either."""
    soft = F.softmax((logits - paddle.empty_like(logits).exponential_().log()) / tau, dim)
    if not hard:
        return soft
    return paddle.zeros_like(soft).put_along_axis(soft.argmax(dim, keepdim=True), 1.0, dim) - soft.detach() + soft

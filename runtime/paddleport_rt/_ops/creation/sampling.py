"""Random tensors. Each call is one `draw`, as it is one operation in torch."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import paddle

from ..._core.dims import as_int, broadcast_shape, is_empty
from ..._core.dtypes import BOOL, COMPLEX, FLOATING, INTEGER, DType, Tensor, cast, is_tensor, kind
from ..._core.factories import as_number, as_shape, or_default, shape_of
from ..._core.factory_options import factory, with_options
from ..._core.meta import is_meta
from ..._core.new_memory import write_out
from ..._core.overlaps import check_distinct
from ..._core.random import Generator, draw
from ..._core.registry import op
from ..._core.surrogates import with_zero_gradient
from ..._core.values import lies_within
from ..._core.writes import write
from ..ordering.sorting import comparable


def _floating(dtype: DType) -> DType:
    if kind(dtype) < FLOATING:
        raise NotImplementedError(f"this distribution is not implemented for {dtype}")
    return dtype


def _require(condition: Any, message: str) -> None:
    """Check a parameter. One that to_static is tracing has no value yet."""
    if isinstance(condition, paddle.Tensor):
        condition = condition.numpy().all()
    if not isinstance(condition, paddle.pir.Value) and not condition:
        raise RuntimeError(message)


def _register_standard(name: str, distribution: str, **parameters: float) -> None:
    @factory(name)
    def sized(*sizes: Any, size: Any = None, generator: Any = None, dtype: DType | None = None) -> Tensor:
        return draw(distribution, as_shape(sizes, size), _floating(or_default(dtype)), generator, **parameters)

    @factory(f"{name}_like")
    def like(input: Tensor, *, generator: Any = None, dtype: DType | None = None) -> Tensor:
        dtype = _floating(input.dtype if dtype is None else dtype)
        return draw(distribution, shape_of(input), dtype, generator, **parameters)


_register_standard("rand", "uniform", low=0.0, high=1.0)
_register_standard("randn", "normal", mean=0.0, std=1.0)


def _integer_limits(dtype: DType) -> tuple[int, int]:
    """The integers that a dtype holds with no gaps, both ends included."""
    if kind(dtype) == INTEGER:
        return paddle.iinfo(dtype).min, paddle.iinfo(dtype).max
    if kind(dtype) == BOOL:
        return 0, 1
    largest = round(2 / paddle.finfo(dtype).eps)
    return -largest, largest


def _integers(shape: Any, dtype: DType, low: Any, high: Any, generator: Generator | None) -> Tensor:
    low, high = as_int(low), as_int(high)
    _require(low < high, f"there are no integers from {low} up to {high} to draw from")
    if kind(dtype) < FLOATING:
        least, most = _integer_limits(dtype)
        _require(least <= low and high - 1 <= most, f"from or to - 1 is out of bounds for {dtype}")
    return draw("random", shape, dtype, generator, low=low, high=high)


def _bounds(given: list[Any]) -> list[Any]:
    """[low, high] from arguments in which `low` comes first but is optional."""
    given = [each for each in given if each is not None]
    if len(given) not in (1, 2):
        raise TypeError("expected the arguments (high) or (low, high)")
    return given if len(given) == 2 else [0, *given]


@factory()
def randint(
    *args: Any, low: Any = None, high: Any = None, size: Any = None, generator: Any = None, dtype: DType = paddle.int64
) -> Tensor:
    if size is None:
        args, size = args[:-1], args[-1]
    low, high = _bounds([low, *args, high])
    return _integers(as_shape((), size), dtype, low, high, generator)


@factory()
def randint_like(
    input: Tensor, *args: Any, low: Any = None, high: Any = None, generator: Any = None, dtype: DType | None = None
) -> Tensor:
    low, high = (int(as_number(each)) for each in _bounds([low, *args, high]))
    return _integers(shape_of(input), input.dtype if dtype is None else dtype, low, high, generator)


@factory()
def randperm(n: int, *, generator: Generator | None = None, dtype: DType = paddle.int64) -> Tensor:
    shape = as_shape((n,))
    _require(shape[0] - 1 <= _integer_limits(dtype)[1], f"n is too large for {dtype}")
    return draw("randperm", shape, dtype, generator)


@with_options
def _normal_of_size(mean: Any, std: Any, size: Any, generator: Any, dtype: DType | None = None) -> Tensor:
    mean, std = as_number(mean), as_number(std)
    return draw("normal", as_shape((), size), _floating(or_default(dtype)), generator, mean=mean, std=std)


@op(method=False)
def normal(
    mean: Any, std: Any = 1.0, size: Any = None, *, generator: Any = None, out: Any = None, **options: Any
) -> Tensor:
    _require(std >= 0, "normal expects all elements of std >= 0.0")
    if size is not None:
        return _normal_of_size(mean, std, size, generator, out=out, **options)
    tensors = [each for each in (mean, std) if is_tensor(each)]
    if options or not tensors:
        raise TypeError("normal() takes a tensor for mean or std, or else two numbers and a size")
    shape = shape_of(tensors[0]) if tensors[0].shape == tensors[-1].shape else broadcast_shape(*map(shape_of, tensors))
    dtype = _floating(tensors[0].dtype)
    mean, std = (cast(each.detach(), dtype) if is_tensor(each) else as_number(each) for each in (mean, std))
    result = draw("normal", shape, dtype, generator, mean=mean, std=std)
    return with_zero_gradient(result, *tensors) if out is None else write_out(out, result)


def _bernoulli(input: Tensor, p: Any, generator: Generator | None) -> Tensor:
    if is_tensor(p):
        _floating(p.dtype)
        p = p.detach() if p.shape == input.shape else paddle.expand(p.detach(), input.shape)
    _require(lies_within(p, 0, 1) or (p >= 0) & (p <= 1), "a probability is outside [0, 1]")
    return draw("bernoulli", shape_of(input), input.dtype, generator, p=p if is_tensor(p) else float(p))


@op()
def bernoulli(input: Tensor, p: float | None = None, *, generator: Generator | None = None) -> Tensor:
    return with_zero_gradient(_bernoulli(input, input if p is None else p, generator), input)


@op()
def multinomial(
    input: Tensor, num_samples: int, replacement: bool = False, *, generator: Generator | None = None
) -> Tensor:
    count, weights = as_int(num_samples), input.detach()
    _require(kind(input.dtype) == FLOATING, "multinomial needs floating-point weights")
    _require(input.ndim in (1, 2), "prob_dist must be 1 or 2 dim")
    _require(count > 0, "cannot sample n_sample <= 0 samples")
    _require(replacement or count <= input.shape[-1], "cannot sample n_sample > prob_dist.size(-1) without replacement")
    if not (lies_within(weights, 1e-37, 1e30) or is_empty(input)):
        totals = paddle.sum(comparable(weights), -1)
        valid = paddle.isfinite(totals) & (paddle.min(comparable(weights)) >= 0)
        _require(valid, "probability tensor contains either inf, nan or a negative weight")
        _require(totals > 0, "invalid multinomial distribution (sum of probabilities <= 0)")
    shape = [*shape_of(input)[:-1], count]
    return draw("multinomial", shape, paddle.int64, generator, weights=weights, replacement=replacement)


@op(method=False)
def poisson(input: Tensor, generator: Generator | None = None) -> Tensor:
    _require(input >= 0, "a Poisson rate cannot be negative")
    result = draw("poisson", shape_of(input), _floating(input.dtype), generator, rate=input.detach())
    return with_zero_gradient(result, input)


@op(method=False)
def binomial(count: Tensor, prob: Tensor, generator: Generator | None = None) -> Tensor:
    count, prob = count.detach(), prob.detach()
    if count.shape != prob.shape:
        count, prob = paddle.broadcast_tensors([count, prob])
    return draw("binomial", shape_of(count), _floating(count.dtype), generator, count=count, prob=prob)


def _overwrite(input: Tensor, values: Callable[[], Tensor]) -> Tensor:
    check_distinct(input)
    return input if is_meta(input) else write(input, values())


def _refill(input: Tensor, distribution: str, generator: Generator | None, **parameters: Any) -> Tensor:
    numbers = {name: as_number(value) for name, value in parameters.items()}
    dtype = input.dtype if distribution == "geometric" else _floating(input.dtype)
    return _overwrite(input, lambda: draw(distribution, shape_of(input), dtype, generator, **numbers))


def _start(given: Any, keywords: dict[str, Any]) -> Any:
    """The argument that torch names `from`, which no Python function can."""
    if keywords.keys() - {"from"}:
        raise TypeError(f"unexpected keyword arguments: {', '.join(keywords)}")
    return keywords.get("from", given)


@op(function=False)
def uniform_(input: Tensor, low: Any = 0.0, to: Any = 1.0, *, generator: Any = None, **keywords: Any) -> Tensor:
    low = _start(low, keywords)
    _require(low <= to, "the lower bound of uniform_ is above its upper bound")
    return _refill(input, "uniform", generator, low=low, high=to)


@op(function=False)
def random_(input: Tensor, *args: Any, to: Any = ..., generator: Any = None, **keywords: Any) -> Tensor:
    _require(kind(input.dtype) != COMPLEX, "random_ is not implemented for complex dtypes")
    given = [*args, *([] if to is ... else [to])]
    low, high = _start(given[0] if len(given) == 2 else 0, keywords), given[-1] if given else None
    high = _integer_limits(input.dtype)[1] + 1 if high is None else high
    return _overwrite(input, lambda: _integers(shape_of(input), input.dtype, low, high, generator))


@op(function=False)
def normal_(input: Tensor, mean: float = 0.0, std: float = 1.0, *, generator: Generator | None = None) -> Tensor:
    _require(std >= 0, "normal expects std >= 0.0")
    return _refill(input, "normal", generator, mean=mean, std=std)


@op(function=False)
def bernoulli_(input: Tensor, p: Any = 0.5, *, generator: Generator | None = None) -> Tensor:
    return _overwrite(input, lambda: _bernoulli(input, p, generator))


@op(function=False)
def exponential_(input: Tensor, lambd: float = 1.0, *, generator: Generator | None = None) -> Tensor:
    _require(lambd > 0, "exponential_ expects lambda > 0.0")
    return _refill(input, "exponential", generator, lambd=lambd)


@op(function=False)
def cauchy_(input: Tensor, median: float = 0.0, sigma: float = 1.0, *, generator: Generator | None = None) -> Tensor:
    _require(sigma > 0, "cauchy_ expects sigma > 0.0")
    return _refill(input, "cauchy", generator, median=median, sigma=sigma)


@op(function=False)
def log_normal_(input: Tensor, mean: float = 1.0, std: float = 2.0, *, generator: Generator | None = None) -> Tensor:
    _require(std > 0, "log_normal_ expects std > 0.0")
    return _refill(input, "log_normal", generator, mean=mean, std=std)


@op(function=False)
def geometric_(input: Tensor, p: float, *, generator: Generator | None = None) -> Tensor:
    _require(0 < p < 1, "geometric_ expects p to be in (0, 1)")
    return _refill(input, "geometric", generator, p=p)

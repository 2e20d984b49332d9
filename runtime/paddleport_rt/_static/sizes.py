"""Sizes that are not known until the program runs. They compute like Python's numbers."""

from __future__ import annotations

import functools
import math
import numbers
import operator
from collections.abc import Callable
from typing import Any, NoReturn

import paddle

from .._core import tracing
from .._core.dtypes import FLOATING, TENSOR_TYPES, default_dtype, kind
from .entrances import entrance_to
from .roles import OPERATION, PADDLE, Role, acting_as, role, told_role
from .shapes import Shapes, key_of, paddles_shape
from .terms import Term

Value = paddle.pir.Value
_KERNELS = {
    "add": entrance_to(paddle.add),
    "sub": entrance_to(paddle.subtract),
    "mul": entrance_to(paddle.multiply),
    "truediv": entrance_to(paddle.divide),
    "floordiv": entrance_to(paddle.floor_divide),
    "mod": entrance_to(paddle.remainder),
    "pow": entrance_to(paddle.pow),
}


class ValueNeededError(RuntimeError):
    """Rewriting the code may help, since Paddle can make an `if` or a loop part of the program."""


def value_needed(*args: Any, **kwargs: Any) -> NoReturn:
    raise ValueNeededError(
        "Python needs a value here that is not known until the exported program runs. If it comes from an open size, "
        "fix that size in the InputSpec; if from a tensor's elements, compute with tensors, as in torch.where"
    )


def current_block() -> Any:
    return paddle.pir.get_current_insertion_point().block()


def in_top_block() -> bool:
    return current_block().parent_op.name() == "builtin.module"


class OpenNumber(Value):  # type: ignore[misc,valid-type]
    """A float computed from an open size, held in a 0-d float64 value."""

    def __hash__(self) -> int:
        if role() not in (PADDLE, OPERATION):  # a cache would keep it past the trace, and a table would not find it
            raise TypeError("an open size cannot be a key; fix that size in the InputSpec")
        return id(self)

    def __neg__(self) -> Any:
        return self * -1

    def __abs__(self) -> Any:
        return max(self, -self)

    def __floor__(self) -> Any:
        return _whole(self, paddle.floor)

    def __ceil__(self) -> Any:
        return _whole(self, paddle.ceil)

    def __trunc__(self) -> Any:
        return _whole(self, paddle.trunc)

    def __format__(self, spec: str) -> str:
        return repr(self)

    def __divmod__(self, other: Any) -> Any:
        return self // other, self % other

    def __deepcopy__(self, memo: Any) -> Any:
        return self

    __index__ = __int__ = __float__ = __array__ = value_needed


class OpenSize(OpenNumber):
    """An integer, held in a 0-d int64 value."""

    term: Term

    def __bool__(self) -> bool:
        return bool(_compared(self, "ne", 0))

    def __repr__(self) -> str:
        return f"{self.term.factor}*" * (self.term.factor != 1) + "*".join(f"open{n}" for n in self.term.unknowns)

    __str__ = __repr__


class Sizes(Shapes):
    def __init__(self) -> None:
        super().__init__()
        self._made: dict[Term, OpenSize] = {}

    def size(self, term: Term, compute: Callable[[], Any]) -> Any:
        if not term.unknowns:
            return term.factor
        if term in self._made:
            return self._made[term]
        size = OpenSize(compute())
        size.term = self.held[key_of(size)] = term
        if in_top_block():
            self._made[term] = size
        return size

    def shape(self, value: Any) -> Any:
        if -1 not in (sizes := paddles_shape(value)):
            return sizes
        terms = enumerate(self.of(value))
        return OpenShape(self.size(term, lambda dim=dim: paddle.shape(value)[dim]) for dim, term in terms)  # type: ignore[misc]


class OpenShape(list[Any]):
    """Like `paddle.Size`, it is a list that also mixes with tuples."""

    def numel(self) -> Any:
        return math.prod(self)

    def __getitem__(self, index: Any) -> Any:
        found = super().__getitem__(index)
        return OpenShape(found) if isinstance(index, slice) else found

    def __add__(self, other: Any) -> Any:
        return OpenShape([*self, *other])

    def __radd__(self, other: Any) -> Any:
        return OpenShape([*other, *self])

    def __eq__(self, other: Any) -> Any:
        return _same_shape(self, other)

    def __ne__(self, other: Any) -> Any:
        equal = _same_shape(self, other)
        return paddle.logical_not(equal) if isinstance(equal, Value) else not equal


@told_role
def _same_shape(who: Role, shape: OpenShape, other: Any) -> Any:
    if not isinstance(other, (list, tuple)) or len(other) != len(shape):
        return False
    pairs = [(b, a) if isinstance(b, OpenSize) else (a, b) for a, b in zip(shape, other)]
    answers = [_compare(who, a, "eq", b) if isinstance(a, OpenSize) else a == b for a, b in pairs]
    if any(answer is False for answer in answers):
        return False
    undecided = [answer for answer in answers if isinstance(answer, Value)]
    return paddle.all(paddle.stack(undecided)) if undecided else True


def _term(number: Any) -> Term | None:
    if isinstance(number, OpenSize):
        return number.term
    return Term(int(number)) if not isinstance(number, Value) and isinstance(number, numbers.Integral) else None


def _as_value(number: Any, dtype: Any) -> Any:
    return paddle.cast(Value(number), dtype) if isinstance(number, Value) else paddle.full([], number, dtype)


@acting_as(OPERATION)
def _whole(number: OpenNumber, rounding: Any) -> Any:
    if isinstance(number, OpenSize):
        return number
    sizes = tracing.current.sizes
    return sizes.size(sizes.unknowns.named(object()), lambda: paddle.cast(rounding(Value(number)), paddle.int64))


def _exact(name: str, left: Term, right: Term) -> Term | None:
    if name in ("add", "sub"):
        return left.plus(right if name == "add" else right.times(Term(-1)))
    if name in ("floordiv", "mod"):
        return (quotient := left.over(right)) and (quotient if name == "floordiv" else Term(0))
    return left.times(right)


def _beside_tensor(number: Any, tensor: Any) -> Any:
    """The number in the dtype that a Python number takes beside this tensor."""
    if kind(tensor.dtype) >= FLOATING:
        return _as_value(number, tensor.dtype)
    if isinstance(number, OpenSize):
        return _as_value(number, paddle.int64 if tensor.dtype == paddle.bool else tensor.dtype)
    return _as_value(number, default_dtype())


@acting_as(OPERATION)
def _compute(name: str, left: Any, right: Any) -> Any:
    if not isinstance(left, OpenNumber) and isinstance(left, TENSOR_TYPES):
        return getattr(operator, name)(tracing.read_traced(left), _beside_tensor(right, left))
    if not isinstance(right, OpenNumber) and isinstance(right, TENSOR_TYPES):
        return getattr(operator, name)(_beside_tensor(left, right), tracing.read_traced(right))
    if not all(isinstance(each, (OpenNumber, numbers.Real)) for each in (left, right)):
        return NotImplemented
    a, b, sizes = _term(left), _term(right), tracing.current.sizes
    if name == "pow" and a and b and not b.unknowns and b.factor >= 0:
        return math.prod([left] * b.factor)
    if a is None or b is None or name in ("truediv", "pow"):
        return OpenNumber(_KERNELS[name](_as_value(left, paddle.float64), _as_value(right, paddle.float64)))
    term = _exact(name, a, b) or sizes.unknowns.named(name, a, b)
    return sizes.size(term, lambda: _KERNELS[name](_as_value(left, paddle.int64), _as_value(right, paddle.int64)))


def _compare(who: Role, number: OpenNumber, name: str, other: Any) -> Any:
    """A bool where the answer is certain, and otherwise a traced one."""
    compare, own, others = getattr(operator, name), _term(number), _term(other)
    if not isinstance(other, (*TENSOR_TYPES, numbers.Real)):
        return NotImplemented
    if own and others and who != PADDLE:
        if who == OPERATION and name in ("eq", "ne"):
            # An operation's checks and short cuts see -1, as Paddle's do. The kernels check again when they run.
            return compare(-1, -1 if others.unknowns else others.factor)
        if own == others:
            return compare(0, 0)
        if not others.unknowns and (who == OPERATION or tracing.current.sizes.unknowns.is_positive(own)):
            least = max(own.factor, 1)
            if others.factor < least or (others.factor == least and name in ("ge", "lt")):
                return compare(least, others.factor)
    if isinstance(other, TENSOR_TYPES) and not isinstance(other, OpenNumber):
        return compare(_beside_tensor(number, other), tracing.read_traced(other))
    return compare(_as_value(number, paddle.float64), _as_value(other, paddle.float64))


_compared = told_role(_compare)


def choosing(builtin: Callable[..., Any], kernel: Callable[..., Any]) -> Callable[..., Any]:
    """Python's `min` or `max`, which would have to compare open sizes now."""

    @acting_as(OPERATION)
    def pair(left: Any, right: Any) -> Any:
        a, b, sizes = _term(left), _term(right), tracing.current.sizes
        if a is None or b is None:
            return OpenNumber(kernel(_as_value(left, paddle.float64), _as_value(right, paddle.float64)))
        if a == b or not (a.unknowns or b.unknowns):
            return left if builtin(a, b) == a else right
        term = sizes.unknowns.named(builtin, frozenset((a, b)))
        return sizes.size(term, lambda: kernel(_as_value(left, paddle.int64), _as_value(right, paddle.int64)))

    def choose(*args: Any, **kwargs: Any) -> Any:
        items = args if len(args) != 1 else list(args[0])
        if "key" in kwargs or not any(type(item) in (OpenSize, OpenNumber) for item in items):
            return builtin(items, **kwargs)
        return functools.reduce(pair, items)

    return choose


def _install_operators() -> None:
    for name in _KERNELS:
        setattr(OpenNumber, f"__{name}__", lambda self, other, name=name: _compute(name, self, other))
        setattr(OpenNumber, f"__r{name}__", lambda self, other, name=name: _compute(name, other, self))
    for name in ("eq", "ne", "lt", "le", "gt", "ge"):
        setattr(OpenNumber, f"__{name}__", lambda self, other, name=name: _compared(self, name, other))


_install_operators()

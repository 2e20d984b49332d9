"""Following open sizes through a program. Paddle says only -1, and after a reshape says it of fixed sizes too."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from typing import Any

import paddle

from .terms import Term, Unknowns, product

Value = paddle.pir.Value
paddles_shape = Value.shape.fget

_BROADCASTING = (
    "abs add assign atan2 bitwise_and bitwise_not bitwise_or cast ceil celu clip cos divide elementwise_pow elu equal "
    "erf exp expm1 floor floor_divide greater_equal greater_than hardsigmoid hardswish isfinite isinf isnan less_equal "
    "less_than log log1p logical_and logical_not logical_or logsigmoid masked_fill maximum minimum mish multiply "
    "not_equal pow reciprocal relu relu6 remainder round rsqrt selu sigmoid sign silu sin sqrt square subtract swish "
    "tanh where"
)
_LIKE_THE_FIRST = (
    "batch_norm batch_norm_ cumsum dropout flip full_like gelu group_norm hardtanh instance_norm layer_norm leaky_relu "
    "log_softmax prelu put_along_axis roll scale set_value set_value_with_tensor share_data share_data_ softmax "
    "softplus tril triu"
)
_KEEPING_THE_BATCH = (
    "bicubic_interp bilinear_interp conv2d conv2d_transpose conv3d conv3d_transpose depthwise_conv2d grid_sample "
    "linear_interp max_pool2d_with_index nearest_interp pad3d pixel_shuffle pool2d pool3d trilinear_interp unfold"
)
_ONE_AT_AN_END = ((Term(0), Term(1)), (Term(-1), Term(2**31 - 1)))
Guess = Sequence[Term | None]


def key_of(value: Any) -> tuple[int, int] | None:
    op = value.get_defining_op()
    return None if op is None else (op.id(), value.index())


def _listed(value: Any) -> list[Any]:
    return value.get_defining_op().operands_source()


class Shapes:
    def __init__(self) -> None:
        self.unknowns = Unknowns()
        # Of the 0-d values that hold a size.
        self.held: dict[Any, Term] = {}
        self._found: dict[Any, list[Term]] = {}

    def of(self, value: Any) -> list[Term]:
        sizes = paddles_shape(value)
        if -1 not in sizes:
            return [Term(size) for size in sizes]
        if (key := key_of(value)) is None:  # a loop's variable, whose sizes may change
            return [Term(size) if size >= 0 else self.unknowns.named(object()) for size in sizes]
        if key not in self._found:
            op = value.get_defining_op()
            name = op.name().removeprefix("pd_op.")
            guess = self._guess(name, op) if value.index() == 0 else ()
            guess = guess if len(guess) == len(sizes) else [None] * len(sizes)
            found = self._found[key] = [
                Term(size) if size >= 0 else term or self.unknowns.named(key, dim, positive=name == "data")
                for dim, (size, term) in enumerate(zip(sizes, guess))
            ]
            if (fixed := [-1 if term.unknowns else term.factor for term in found]) != list(sizes):
                value.set_shape(fixed)
        return self._found[key]

    def _numbers(self, value: Any) -> Guess:
        """The integers in an operand that gives a shape or axes."""
        op = value.get_defining_op()
        if op is None:
            return [None]
        if op.name() == "pd_op.full_int_array":
            return [Term(number) for number in op.attrs()["value"]]
        if op.name() == "pd_op.full":
            return [Term(int(op.attrs()["value"]))]
        if op.name() == "pd_op.stack":
            return [self._numbers(each)[0] for each in _listed(op.operand_source(0))]
        return [self.held.get(key_of(value))]

    def _axes(self, value: Any, ndim: int) -> list[int]:
        return [term.factor % ndim for term in self._numbers(value) if term and not term.unknowns]

    def _broadcast(self, *shapes: Sequence[Term]) -> list[Term]:
        result = []
        for column in itertools.zip_longest(*map(reversed, shapes), fillvalue=Term(1)):
            sizes = frozenset(column) - {Term(1)} or frozenset({Term(1)})
            fixed = [size for size in sizes if not size.unknowns]
            result.append(next(iter(fixed or sizes)) if fixed or len(sizes) == 1 else self.unknowns.named(sizes))
        return result[::-1]

    def _reshaped(self, own: list[Term], wanted: Guess) -> Guess:
        if None in wanted or Term(0) in wanted:
            return ()
        rest = product(own).over(product(term for term in wanted if term and term != Term(-1)))
        return [rest if term == Term(-1) else term for term in wanted]

    def _guess(self, name: str, op: Any) -> Guess:
        """The result's sizes, as far as they are certain. Any other gets an unknown of its own."""
        operands, ndim = op.operands_source(), len(paddles_shape(op.result(0)))
        if name in _BROADCASTING.split():
            return self._broadcast(*map(self.of, operands))
        if name == "full_with_tensor":
            return self._numbers(operands[1])
        if name in ("concat", "stack"):
            first = self.of(_listed(operands[0])[0])
            if name == "stack":
                return [*first[: (axis := op.attrs()["axis"] % ndim)], None, *first[axis:]]
            axes = self._axes(operands[1], ndim)
            return [term if axes and dim not in axes else None for dim, term in enumerate(first)]
        if not operands or not operands[0].initialized() or not operands[0].is_dense_tensor_type():
            return ()
        own = self.of(operands[0])
        if name in _LIKE_THE_FIRST.split():
            return own
        if name in _KEEPING_THE_BATCH.split():
            return [own[0], *[None] * (ndim - 1)]
        return self._rearranged(name, op, own, ndim)

    def _rearranged(self, name: str, op: Any, own: list[Term], ndim: int) -> Guess:
        operands, attrs = op.operands_source(), op.attrs()
        if name == "transpose":
            return [own[dim] for dim in attrs["perm"]]
        if name == "reshape":
            return self._reshaped(own, self._numbers(operands[1]))
        if name == "flatten":
            start, stop = attrs["start_axis"] % len(own), attrs["stop_axis"] % len(own) + 1
            return [*own[:start], product(own[start:stop]), *own[stop:]]
        if name == "expand":
            pairs = zip([*[Term(1)] * (ndim - len(own)), *own], self._numbers(operands[1]))
            return [have if want == Term(-1) else want for have, want in pairs]
        if name == "tile" and len(times := self._numbers(operands[1])) == len(own):
            return [count and size.times(count) for size, count in zip(own, times)]
        if name == "embedding":
            return [*own, None]
        if name == "take_along_axis":
            return self.of(operands[1])
        if name in ("matmul", "bmm") and min(len(own), len(other := self.of(operands[1]))) >= 2:
            rows, columns = own[-1 if attrs.get("transpose_x") else -2], other[-2 if attrs.get("transpose_y") else -1]
            return [*self._broadcast(own[:-2], other[:-2]), rows, columns]
        if name == "unsqueeze" and len(axes := self._axes(operands[1], ndim)) == ndim - len(own) == 1:
            return [*own[: axes[0]], Term(1), *own[axes[0] :]]
        if name in ("slice", "strided_slice"):
            cut = [None if dim in attrs["axes"] else term for dim, term in enumerate(own)]
            for dim, start, end in zip(attrs["axes"], *map(self._numbers, operands[1:3])) if name == "slice" else ():
                if self.unknowns.is_positive(own[dim]) and (start, end) in _ONE_AT_AN_END:
                    cut[dim] = Term(1)
            return [term for dim, term in enumerate(cut) if dim not in attrs.get("decrease_axis", ())]
        if name in ("sum", "mean", "max", "min", "squeeze", "gather") and len(operands) > 1:
            axes = self._axes(operands[2 if name == "gather" else 1], len(own))
            kept = [None if dim in axes else term for dim, term in enumerate(own)]
            return () if not axes else kept if ndim == len(own) else [term for term in kept if term]
        return ()

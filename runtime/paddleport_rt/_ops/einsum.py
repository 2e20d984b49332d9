"""einsum, planned once for each equation and shapes, and run as transposes and matrix products."""

from __future__ import annotations

import functools
import itertools
import math
import string
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import paddle
from paddle import _C_ops

from .._core.aliases import viewed, whole_view
from .._core.autocast import autocasts
from .._core.dims import as_int, empty_result
from .._core.dtypes import FLOATING, Tensor, cast, kind
from .._core.errors import refuse
from .._core.promotion import promote
from .._core.registry import op
from .._cpu import arithmetic, copies, products
from .integer_products import integer_product
from .reductions.sums import total
from .views.strides import diagonal

_LETTERS = string.ascii_uppercase + string.ascii_lowercase

Steps = list[Callable[[Tensor], Tensor]]


class _Pair(NamedTuple):
    """Replace two operands with their contraction."""

    positions: tuple[int, int]
    left: Steps
    right: Steps
    combine: Callable[[Tensor, Tensor], Tensor]
    after: Steps


class _Plan(NamedTuple):
    before: list[Steps]
    pairs: list[_Pair]
    after: Steps
    empty_shape: list[int] | None
    sums_alone: bool  # outside a product, which widens integers as `sum` does
    is_view: bool


def _labels(term: str, hidden: int) -> str:
    """One character to a dimension. Those under the ellipsis are numbered from the right, so that they broadcast."""
    if not set(term.replace("...", "", 1)) <= set(_LETTERS):
        raise RuntimeError(f"einsum(): invalid subscripts {term!r}, expected letters and at most one ellipsis")
    return term.replace("...", "".join(chr(256 + index) for index in reversed(range(hidden))))


def _parse(equation: str, ranks: list[int]) -> tuple[list[str], str]:
    inputs, arrow, output = equation.replace(" ", "").partition("->")
    terms = inputs.split(",")
    if len(terms) != len(ranks):
        raise RuntimeError(f"einsum(): the equation has {len(terms)} operands, but {len(ranks)} were provided")
    hidden = [rank - len(term.replace("...", "")) for term, rank in zip(terms, ranks)]
    labels = [_labels(term, count) for term, count in zip(terms, hidden)]
    for term, rank in zip(labels, ranks):
        if len(term) != rank:
            raise RuntimeError(f"einsum(): the subscripts of {equation!r} do not match operands of ranks {ranks}")
    if not arrow:
        output = "..." + "".join(letter for letter in _LETTERS if inputs.count(letter) == 1)
    output = _labels(output, max(hidden))
    if len(set(output)) != len(output) or not set(output) <= set("".join(labels)):
        raise RuntimeError(f"einsum(): each output subscript of {equation!r} must appear once, and in some operand")
    return labels, output


def _sizes(terms: list[str], shapes: Sequence[Sequence[int]]) -> dict[str, int]:
    sizes: dict[str, int] = {}
    for term, shape in zip(terms, shapes):
        for label, size in zip(term, shape):
            known = sizes.get(label, 1)
            if size != shape[term.index(label)] or (1 not in (known, size) and known != size):
                raise RuntimeError(f"einsum(): operands of shapes {shapes} do not broadcast with each other")
            sizes[label] = size if known == 1 else known
    return sizes


def _only(labels: str, wanted: Any) -> str:
    return "".join(label for label in labels if label in wanted)


def _transpose(labels: str, order: str) -> Steps:
    permutation = [labels.index(label) for label in order]
    return [] if labels == order else [lambda tensor: _C_ops.transpose(tensor, permutation)]


def _reshape(old: Sequence[int], new: list[int]) -> Steps:
    return [] if list(old) == new else [lambda tensor: copies.reshape(tensor, new)]


def _sum(axes: list[int]) -> Steps:
    return [functools.partial(total, dim=axes)] if axes else []


def _simplify(term: str, shape: Sequence[int], needed: str) -> tuple[str, Steps]:
    """Drop dimensions of size 1, take diagonals, and sum over the labels that nothing else needs."""
    steps = _reshape(shape, [size for size in shape if size != 1])
    term = "".join(label for label, size in zip(term, shape) if size != 1)
    for label in sorted(set(term)):
        while term.count(label) > 1:
            first = term.index(label)
            steps.append(functools.partial(diagonal, dim1=first, dim2=term.index(label, first + 1)))
            term = term.replace(label, "", 2) + label
    return _only(term, needed), steps + _sum([axis for axis, label in enumerate(term) if label not in needed])


def _contract(left: str, right: str, kept: str, sizes: dict[str, int], positions: tuple[int, int]) -> tuple[str, _Pair]:
    def shape(*groups: str) -> list[int]:
        return [math.prod(sizes[label] for label in group) for group in groups]

    summed = _only(left, set(right) - set(kept))
    if not summed:

        def align(term: str) -> Steps:
            order = _only(kept, term)
            return _transpose(term, order) + _reshape(shape(*order), shape(*(_only(label, term) for label in kept)))

        return kept, _Pair(positions, align(left), align(right), lambda a, b: arithmetic.multiply(*promote(a, b)), [])

    batch = _only(kept, set(left) & set(right))
    rows, columns = _only(kept, set(left) - set(right)), _only(kept, set(right) - set(left))
    if rows and columns and kept.index(columns[-1]) < kept.index(rows[0]):  # then the result needs no transpose
        result, swapped = _contract(right, left, kept, sizes, positions)
        _, right_steps, left_steps, combine, after = swapped
        return result, _Pair(positions, left_steps, right_steps, lambda a, b: combine(b, a), after)
    batches = list(batch) if len(batch) < 4 else [batch]

    def as_matrices(term: str, first: str, second: str) -> tuple[Steps, bool]:
        flipped = term != batch + first + second and term[-1] in first  # the kernel transposes without a copy
        first, second = (second, first) if flipped else (first, second)
        order = batch + first + second
        return _transpose(term, order) + _reshape(shape(*order), shape(*batches, first, second)), flipped

    left_steps, flip_left = as_matrices(left, rows, summed)
    right_steps, flip_right = as_matrices(right, summed, columns)
    result = batch + rows + columns
    after = _reshape(shape(*batches, rows, columns), shape(*result))

    def multiply(a: Tensor, b: Tensor) -> Tensor:
        is_integer = (dtype := a.dtype) is paddle.int64 or dtype is paddle.int32
        return (integer_product if is_integer else products.matmul)(a, b, flip_left, flip_right)

    return result, _Pair(positions, left_steps, right_steps, autocasts(multiply), after)


@functools.lru_cache(maxsize=1024)
def _plan(equation: str, shapes: tuple[tuple[int, ...], ...]) -> _Plan:
    terms, output = _parse(equation, [len(shape) for shape in shapes])
    sizes = _sizes(terms, shapes)
    output_shape = [sizes[label] for label in output]
    sized = ["".join(label for label, size in zip(term, shape) if size != 1) for term, shape in zip(terms, shapes)]
    summed = sizes.keys() - set(output)
    sums_alone = any(len(terms) == 1 or sum(label in term for term in sized) == 1 for label in summed)
    if 0 in sizes.values():
        return _Plan([], [], [], output_shape, sums_alone, False)

    before = []
    for index, shape in enumerate(shapes):
        terms[index], steps = _simplify(terms[index], shape, output + "".join(sized[:index] + sized[index + 1 :]))
        before.append(steps)

    def survivors(positions: tuple[int, int]) -> str:
        needed = output + "".join(term for index, term in enumerate(terms) if index not in positions)
        return _only("".join(dict.fromkeys(needed)), terms[positions[0]] + terms[positions[1]])

    pairs = []
    while len(terms) > 1:  # the smallest intermediate result first
        choices = itertools.combinations(range(len(terms)), 2)
        first, second = min(choices, key=lambda choice: math.prod(sizes[label] for label in survivors(choice)))
        terms[first], pair = _contract(terms[first], terms[second], survivors((first, second)), sizes, (first, second))
        del terms[second]
        pairs.append(pair)
    order = _only(output, terms[0])
    after = _transpose(terms[0], order) + _reshape([sizes[label] for label in order], output_shape)
    return _Plan(before, pairs, after, None, sums_alone, not pairs and not summed)


def _run(steps: Steps, tensor: Tensor) -> Tensor:
    for step in steps:
        tensor = step(tensor)
    return tensor


def _subscripts(sublist: Sequence[Any]) -> str:
    if not all(item is ... or 0 <= as_int(item) < len(_LETTERS) for item in sublist):
        raise ValueError("einsum: an integer subscript must be from 0 to 51")
    return "".join("..." if item is ... else _LETTERS[as_int(item)] for item in sublist)


def _equation_and_operands(args: tuple[Any, ...]) -> tuple[str, Sequence[Tensor]]:
    if len(args) < 2:
        raise ValueError("einsum needs an equation and its operands")
    if isinstance(args[0], str):
        return args[0], args[1] if len(args) == 2 and isinstance(args[1], (list, tuple)) else args[1:]
    equation = ",".join(map(_subscripts, args[1::2]))
    return (f"{equation}->{_subscripts(args[-1])}" if len(args) % 2 else equation), args[:-1:2]


@op(method=False)
def einsum(*args: Any) -> Tensor:
    equation, operands = _equation_and_operands(args)
    shapes = tuple([tuple(operand.shape) for operand in operands])
    if any(0 in shape for shape in shapes) and len({operand.dtype for operand in operands}) > 1:
        refuse("torch.einsum", "torch's dtype for empty operands of two dtypes depends on its steps; cast them first")
    operands = promote(*operands)
    if not paddle.in_dynamic_mode() and any(-1 in shape for shape in shapes):
        return paddle.einsum(equation.replace(" ", ""), *operands)
    plan = _plan(equation, shapes)
    if plan.is_view:
        return viewed(operands[0], lambda tensor: whole_view(_run(plan.before[0] + plan.after, tensor)))
    if plan.sums_alone and kind(operands[0].dtype) < FLOATING:
        operands = [cast(operand, paddle.int64) for operand in operands]
    if plan.empty_shape is not None:
        return empty_result(plan.empty_shape, operands[0].dtype, *operands)
    tensors = list(map(_run, plan.before, operands))
    for (first, second), left, right, combine, after in plan.pairs:
        tensors[first] = _run(after, combine(_run(left, tensors[first]), _run(right, tensors.pop(second))))
    return _run(plan.after, tensors[0])

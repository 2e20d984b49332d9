"""Measuring what rounding does to torch's values, by running each operation a second time on their shadows.

A shadow starts as its tensor, and each operation disturbs it by a few roundings. Half-precision values have a shadow
in single precision. Its distance from the tensor so follows every cancellation and magnification on the way.
A shadow belongs to a storage, so views and writes need no bookkeeping.
"""

from __future__ import annotations

import contextlib
import weakref
from collections import deque
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np
import torch

from . import sketches

_Tensor = torch.Tensor
_WIDER = {torch.float16: torch.float32, torch.bfloat16: torch.float32}
PRECISIONS = {
    getattr(torch, name): sketches.epsilon(name)
    for name in ("float16", "bfloat16", "float32", "float64", "complex64", "complex128")
}
# The oldest shadows are dropped past the first limit. A write to part of a tensor past the second gets none.
_BYTES_IN_ALL, _BYTES_FOR_A_WRITE = 2**30, 2**26

_MOVING = """_to_copy clone copy cat stack index index_select gather embedding where masked_fill masked_select
masked_scatter fill zero roll flip repeat tril triu constant_pad_nd take _unsafe_view neg abs relu clamp clamp_min
clamp_max sort topk max min amax amin maximum minimum median index_copy pixel_shuffle im2col scalar_tensor full zeros
ones eye lift_fresh_copy"""
# Operations with no shadow: near a threshold their result is taken from torch, or it does not depend on the values.
_EXACT = """floor ceil round trunc sign heaviside floor_divide histc unique_consecutive _unique2 unique_dim
zeros_like ones_like full_like new_zeros new_ones new_full _efficientzerotensor"""
_WRAPPING = ("remainder", "fmod", "frac", "angle", "atan2")
# Operands such as sparse ones leave their result without a shadow.
_CANNOT_RERUN = (RuntimeError, TypeError, ValueError, IndexError)
_RUNNING = ("running_mean", "running_var")


class Shadow(NamedTuple):
    # At the same offsets as the storage that it shadows.
    values: Any
    precision: float


class Plan(NamedTuple):
    is_followed: bool
    computes: bool
    wraps: bool
    # The places and names of the arguments that it writes to.
    written: tuple[tuple[int, str], ...]


@cache
def plan_of(operator: Any) -> Plan:
    if not hasattr(operator, "overloadpacket"):
        return Plan(False, False, False, ())
    name, declared = operator.overloadpacket.__name__.removesuffix("_"), operator._schema.arguments
    writes = [each for each in declared if (each.alias_info and each.alias_info.is_write) or each.name in _RUNNING]
    if operator.is_view or torch.Tag.inplace_view in operator.tags:
        return Plan(False, False, False, ())
    is_exact = name in _EXACT.split() or any(each.name == "rounding_mode" or each.is_out for each in declared)
    is_followed = operator.namespace == "aten" and not is_exact and not name.startswith(("_foreach", "_fused"))
    written = tuple((declared.index(each), each.name) for each in writes)
    return Plan(is_followed, name not in _MOVING.split(), name in _WRAPPING, written)


@lru_cache(16)
def _factors(count: int, dtype: Any, device: Any) -> Any:
    # Towards zero, so that a value stays in the domain of `acos` or of a probability.
    steps = np.random.default_rng(0).integers(1, 9, count)
    return torch.from_numpy(1 - steps * PRECISIONS[dtype] / 2).to(device, dtype)


@lru_cache(1024)
def _disturbance(shape: Any, dtype: Any, device: Any) -> Any:
    count = shape.numel()
    return _factors(1 << max(count.bit_length(), 12), dtype, device)[:count].view(shape)


def _disturbed(values: Any) -> Any:
    return values * _disturbance(values.shape, values.dtype, values.device)


def _floats(given: Any) -> Iterator[Any]:
    for each in given:
        if isinstance(each, _Tensor):
            if each.dtype in PRECISIONS:
                yield each
        elif isinstance(each, (list, tuple)):
            yield from _floats(each)


def _mapped(function: Any, given: Any) -> Any:
    """A closure that called itself would keep its tensors alive until the next collection."""
    return [_mapped(function, each) for each in given] if isinstance(given, (list, tuple)) else function(given)


def _found(tensor: Any) -> Shadow | None:
    return vars(tensor.untyped_storage()).get("shadow") if tensor.layout == torch.strided else None


def _aligned(shadow: Shadow, tensor: Any) -> Any:
    """The part of a shadow that this view shows."""
    values, geometry = shadow.values, (tensor.shape, tensor.stride(), tensor.storage_offset())
    dtype = _WIDER.get(tensor.dtype, tensor.dtype)
    if values.dtype != dtype:  # as after `view_as_real`
        values = values.new_empty(0, dtype=dtype).set_(values.untyped_storage())
    elif geometry == (values.shape, values.stride(), values.storage_offset()) and not tensor.is_conj():
        return -values if tensor.is_neg() else values
    values = values.as_strided(*geometry)
    return values.conj() if tensor.is_conj() else -values if tensor.is_neg() else values


def shadow_of(tensor: Any) -> Shadow | None:
    with contextlib.suppress(RuntimeError):  # the storage was resized, or cannot be reached
        if tensor.dtype in PRECISIONS and (found := _found(tensor)):
            return Shadow(_aligned(found, tensor), found.precision)
    return None


def has_shadow(tensor: Any) -> bool:
    try:
        return _found(tensor) is not None
    except RuntimeError:  # batched by vmap
        return False


def forget(*tensors: Any) -> None:
    for tensor in filter(has_shadow, tensors):
        del tensor.untyped_storage().shadow


def settle(tensor: Any) -> None:
    """Reset the tensor's shadow, because Paddle has just been given the same values."""
    if shadow := shadow_of(tensor):
        with contextlib.suppress(RuntimeError):  # an expanded tensor cannot be written to
            if tensor.numel() * tensor.element_size() < tensor.untyped_storage().nbytes():
                shadow.values.copy_(tensor.detach())
                return
        forget(tensor)


def written_by(plan: Plan, args: Any, kwargs: Any) -> list[Any]:
    given = [args[place] if place < len(args) else kwargs.get(name) for place, name in plan.written]
    return [each for one in given for each in (one if isinstance(one, (list, tuple)) else [one]) if each is not None]


class Shadows:
    def __init__(self) -> None:
        self._large: deque[tuple[Any, int]] = deque()
        self._bytes = 0

    def _attach(self, tensor: Any, values: Any, precision: float) -> None:
        storage = tensor.untyped_storage()
        storage.shadow = Shadow(values, max(precision, PRECISIONS[tensor.dtype]))
        if (size := storage.nbytes()) > 2**18:
            self._large.append((weakref.ref(storage), size))
            self._bytes += size
            if self._bytes > _BYTES_IN_ALL:
                self._drop_oldest()

    def _drop_oldest(self) -> None:
        self._large = deque(each for each in self._large if (alive := each[0]()) is not None and vars(alive))
        self._bytes = sum(size for _, size in self._large)
        while self._bytes > _BYTES_IN_ALL // 2 and len(self._large) > 2:
            reference, size = self._large.popleft()
            self._bytes -= size
            if (storage := reference()) is not None:
                vars(storage).pop("shadow", None)

    def before_write(self, operator: Any, plan: Plan, args: Any, kwargs: Any, written: list[Any]) -> Any:
        """Run an operation that writes, on the shadows, while its operands still hold their old values."""
        if not written or not all(each.dtype in PRECISIONS for each in written):  # a counter must be written once
            return None
        with contextlib.suppress(*_CANNOT_RERUN):
            if plan.computes or any(map(_found, _floats(args))):
                for tensor in written:
                    self._prepare_for_write(tensor)
                return self._run(operator, plan, args, kwargs, written)
        return None

    def _prepare_for_write(self, tensor: Any) -> None:
        if not _found(tensor):
            count = tensor.untyped_storage().nbytes() // tensor.element_size()
            if count > tensor.numel() and count * tensor.element_size() > _BYTES_FOR_A_WRITE:
                raise ValueError("too large")
            whole = tensor.as_strided((count,), (1,), 0)
            self._attach(tensor, whole.to(_WIDER.get(tensor.dtype, tensor.dtype), copy=True), 0.0)

    def after(self, operator: Any, plan: Plan, args: Any, kwargs: Any, result: Any) -> None:
        """Run an operation that wrote nothing, on the shadows."""
        if (first := next(_floats([result]), None)) is not None:
            with contextlib.suppress(*_CANNOT_RERUN):
                if computed := self._rerun(operator, plan, args, kwargs, first):
                    self.give(plan, result, *computed)

    def give(self, plan: Plan, result: Any, shadows: Any, precision: float) -> None:
        pairs = zip(result, shadows) if isinstance(result, (tuple, list)) else [(result, shadows)]
        with contextlib.suppress(*_CANNOT_RERUN):
            for tensor, values in pairs:
                if isinstance(tensor, _Tensor) and tensor.dtype in PRECISIONS and values.shape == tensor.shape:
                    self._give(tensor, values, precision, plan)

    def _give(self, tensor: Any, values: Any, precision: float, plan: Plan) -> None:
        if plan.wraps:  # a jump from one end of the range to the other is no measure of rounding
            values.copy_(values.where((values - tensor).abs() < 0.01 * tensor.abs().max(), tensor))
        if found := _found(tensor):
            values, precision = found.values, max(found.precision, precision)
        elif tensor.storage_offset():
            return
        elif values.stride() != tensor.stride() or values.storage_offset():
            values = values.new_empty_strided(tensor.shape, tensor.stride()).copy_(values)
        self._attach(tensor, values, precision)

    def _rerun(self, operator: Any, plan: Plan, args: Any, kwargs: Any, result: Any) -> Any:
        operands = [*_floats(args)]
        if not operands:
            return (_disturbed(result.to(_WIDER.get(result.dtype, result.dtype))), 0.0) if plan.computes else None
        # Both sides may hold values that were rounded differently, such as weights, and widening shows it.
        is_widened = kwargs.get("dtype") == torch.float64 and operands[0].dtype == torch.float32
        if plan.computes or any(map(_found, operands)):
            return self._run(operator, plan, args, kwargs, ())
        return (result.clone(), sketches.SINGLE_EPSILON) if is_widened and operands[0].requires_grad else None

    def _run(self, operator: Any, plan: Plan, args: Any, kwargs: Any, written: Any) -> Any:
        precision = 0.0
        disturbed: Any = max(_floats(args), key=_Tensor.dim, default=None) if plan.computes else None

        def shadowed(given: Any) -> Any:
            nonlocal precision, disturbed
            if not isinstance(given, _Tensor):
                return _WIDER.get(given, given) if isinstance(given, torch.dtype) else given
            if given.dtype not in PRECISIONS:
                return given
            if found := _found(given):
                values, precision = _aligned(found, given), max(precision, found.precision)
            else:
                values = given.to(_WIDER[given.dtype]) if given.dtype in _WIDER else given
            if given is not disturbed or given.dtype in _WIDER:
                return values
            disturbed = None
            is_written = any(given is each for each in written)
            return values.copy_(_disturbed(values)) if is_written else _disturbed(values)

        shadows = operator(*_mapped(shadowed, args), **{name: _mapped(shadowed, each) for name, each in kwargs.items()})
        return shadows, precision

"""Inputs to try a saved program on, and the eager model's answers to them."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import paddle
from paddle.static import InputSpec

from .._core.dtypes import FLOATING, Tensor, cast, kind
from .._core.writes import store
from .state import Snapshot

# An open first size, and any other open size. Larger ones are tried only while too few have fitted.
_SIZES = ((2, 8), (3, 32), (1, 32), (3, 64), (1, 64), (2, 224), (1, 224), (2, 256), (1, 256))
_ENOUGH = 3


class Probe(NamedTuple):
    arguments: Any
    outputs: list[Tensor]


def leaves(structure: Any) -> list[Tensor]:
    """In the order of a saved program's inputs and outputs."""
    return [each for each in paddle.utils.flatten(structure) if isinstance(each, Tensor)]


@contextlib.contextmanager
def undisturbed(model: Any) -> Iterator[None]:
    """Restores the model's state and the random generator on exit."""
    snapshot, generators = Snapshot(), paddle.get_rng_state()
    for layer in paddle.nn.Layer.sublayers(model, include_self=True) if isinstance(model, paddle.nn.Layer) else ():
        snapshot.add(layer)
    with paddle.no_grad():
        copies = [(tensor, tensor.clone()) for tensor in snapshot.tensors() if 0 not in tensor.shape]
        try:
            yield
        finally:
            snapshot.restore()
            paddle.set_rng_state(generators)
            for tensor, before in copies:
                if not np.array_equal(tensor.numpy(), before.numpy()):
                    store(tensor, before)


def run(model: Any, arguments: Any) -> list[Tensor]:
    copies = paddle.utils.map_structure(lambda each: each.clone() if isinstance(each, Tensor) else each, arguments)
    return [output.clone() for output in leaves(model(*copies))]


def _made(spec: Any, first: int, other: int, lowest: int, rng: np.random.Generator) -> Any:
    if not isinstance(spec, InputSpec):
        return spec
    shape = [size if size >= 0 else other if dim else first for dim, size in enumerate(spec.shape)]
    dtype = paddle.empty([], spec.dtype).dtype
    values = rng.normal(size=shape) if kind(dtype) >= FLOATING else rng.integers(lowest, 2, shape)
    return cast(paddle.to_tensor(np.asarray(values)), dtype)


def accepts(model: Any, arguments: Any) -> bool:
    with undisturbed(model), contextlib.suppress(Exception):
        run(model, arguments)
        return True
    return False


def made_for(model: Any, specs: Any) -> list[Any]:
    """Arguments that fit the specs, and that the eager model accepts."""
    rng, found = np.random.default_rng(0), []
    for first, other in _SIZES:
        for lowest in (0, 1):  # a length cannot be 0
            arguments = paddle.utils.map_structure(lambda spec: _made(spec, first, other, lowest, rng), specs)  # noqa: B023
            if accepts(model, arguments):
                found.append(arguments)
                break
        if len(found) == _ENOUGH:
            break
    return found


def answers(model: Any, calls: list[Any]) -> list[Probe]:
    """The outputs of consecutive calls, so that state that one call leaves affects the next."""
    with undisturbed(model):
        return [Probe(arguments, run(model, arguments)) for arguments in calls]


def difference(expected: list[Tensor], actual: list[Tensor], values: bool = True) -> str | None:
    if len(expected) != len(actual):
        return f"it has {len(actual)} outputs, and the model returns {len(expected)} tensors"
    for number, (want, have) in enumerate(zip(expected, actual)):
        if want.shape != have.shape or want.dtype != have.dtype:
            return f"output {number} is {have.dtype} {list(have.shape)}, not {want.dtype} {list(want.shape)}"
        is_half = want.dtype in (paddle.float16, paddle.bfloat16)
        a, b = ((cast(each, paddle.float32) if is_half else each).numpy() for each in (want, have))
        # Other kernels may add in another order.
        share = 3e-2 if is_half else 1e-3 if kind(want.dtype) >= FLOATING else 0
        scale = np.abs(a[np.isfinite(a)]).clip(max=1e4).mean() if share and np.isfinite(a).any() else 0
        if values and not np.allclose(b, a, rtol=share, atol=share * (scale + 1e-3), equal_nan=True):
            return f"output {number} has other values"
    return None

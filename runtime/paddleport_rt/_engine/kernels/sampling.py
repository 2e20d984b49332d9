"""Random numbers, from other streams than Paddle's. What `verify` compares has been given torch's draws instead."""

from __future__ import annotations

import json
from typing import Any

import numpy as np

from ..dtypes import FLOATS, INTS, REALS, Array, to_numpy
from ..missing import stop
from ..table import integers, kernel, public, require


class _State:
    """Pickled as Paddle's is: device, seed, offset, and the stream as text."""

    fields: tuple[Any, ...]

    def __getstate__(self) -> tuple[Any, ...]:
        return self.fields

    def __setstate__(self, fields: tuple[Any, ...]) -> None:
        self.fields = fields


class Generator:
    def __init__(self) -> None:
        self.manual_seed(0)

    def manual_seed(self, seed: int) -> Generator:
        self._seed, self.stream = seed, np.random.Generator(np.random.PCG64(seed))
        return self

    def initial_seed(self) -> int:
        return self._seed

    def get_state(self) -> _State:
        state = _State()
        state.fields = (0, self._seed, 0, json.dumps(self.stream.bit_generator.state).encode())
        return state

    def set_state(self, state: _State) -> None:
        _, seed, _, text = state.fields
        if not bytes(text).startswith(b"{"):
            stop("way to go on from a random state of Paddle's")
        self.manual_seed(seed % 2**64).stream.bit_generator.state = json.loads(bytes(text))


DEFAULT_GENERATOR = Generator()


def _floating(dtype: Any, seed: int) -> Any:
    if seed or to_numpy(dtype).name not in FLOATS:
        stop(f"random {dtype} or seed for one draw")
    return to_numpy(dtype)


@kernel(by=None)
def uniform(shape: Any, dtype: Any, low: float, high: float, seed: int, place: Any) -> Array:
    values = DEFAULT_GENERATOR.stream.random(integers(shape), _floating(dtype, seed))
    return np.asarray(low + (high - low) * values, values.dtype)


@kernel(by=None)
def gaussian(shape: Any, mean: float, std: float, seed: int, dtype: Any, place: Any) -> Array:
    values = DEFAULT_GENERATOR.stream.standard_normal(integers(shape), _floating(dtype, seed))
    return np.asarray(mean + std * values, values.dtype)


@public("randint", method=False)
@kernel(by=None)
def randint(low: int, high: int, shape: Any, dtype: Any = "int64", place: Any = None) -> Array:
    require("randint", to_numpy(dtype), INTS)
    return DEFAULT_GENERATOR.stream.integers(low, high, integers(shape), to_numpy(dtype))


@public("randperm", method=False)
@kernel(by=None)
def randperm(n: int, dtype: Any = "int64", place: Any = None) -> Array:
    require("randperm", to_numpy(dtype), REALS)
    return DEFAULT_GENERATOR.stream.permutation(n).astype(to_numpy(dtype))

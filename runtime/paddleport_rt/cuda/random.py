"""The random streams of the GPUs. Seeding does nothing where there is none."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from .._core.dtypes import Tensor
from .._core.random import Generator, default_generator_of
from ._devices import device_count, index_of, is_available

__all__ = [
    "get_rng_state",
    "get_rng_state_all",
    "initial_seed",
    "manual_seed",
    "manual_seed_all",
    "seed",
    "seed_all",
    "set_rng_state",
    "set_rng_state_all",
]


def _generator(device: Any = None) -> Generator:
    return default_generator_of(f"cuda:{index_of(device)}")


def manual_seed(seed: int) -> None:
    if is_available():
        _generator().manual_seed(int(seed))


def manual_seed_all(seed: int) -> None:
    for index in range(device_count()):
        _generator(index).manual_seed(int(seed))


def seed() -> None:
    if is_available():
        _generator().seed()


def seed_all() -> None:
    if is_available():
        manual_seed_all(_generator().seed())


def initial_seed() -> int:
    return _generator().initial_seed()


def get_rng_state(device: Any = "cuda") -> Tensor:
    return _generator(device).get_state()


def set_rng_state(new_state: Tensor, device: Any = "cuda") -> None:
    if is_available():
        _generator(device).set_state(new_state)


def get_rng_state_all() -> list[Tensor]:
    return [get_rng_state(index) for index in range(device_count())]


def set_rng_state_all(new_states: Iterable[Tensor]) -> None:
    for index, state in enumerate(new_states):
        set_rng_state(state, index)

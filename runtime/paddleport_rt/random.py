"""torch.random: seeding, saving and restoring the default stream."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import paddle

from ._core.dtypes import Tensor
from ._core.places import CARD_COUNT
from ._core.random import Generator, default_generator, stream_of
from .cuda._devices import index_of

__all__ = [
    "Generator",
    "default_generator",
    "fork_rng",
    "get_rng_state",
    "initial_seed",
    "manual_seed",
    "seed",
    "set_rng_state",
]


def manual_seed(seed: int) -> Generator:
    """Seeds every device, so Paddle's own layers follow too."""
    paddle.seed(default_generator.manual_seed(int(seed)).initial_seed())
    for card in range(CARD_COUNT):  # Paddle's seeds a custom device only while it is the default
        stream_of(card).manual_seed(default_generator.initial_seed())
    return default_generator


def seed() -> int:
    return manual_seed(default_generator.seed()).initial_seed()


def initial_seed() -> int:
    return default_generator.initial_seed()


def get_rng_state() -> Tensor:
    return default_generator.get_state()


def set_rng_state(new_state: Tensor) -> None:
    default_generator.set_state(new_state)


@contextmanager
def fork_rng(
    devices: Any = None,
    enabled: bool = True,
    _caller: str = "fork_rng",
    _devices_kw: str = "devices",
    device_type: str | None = None,
) -> Iterator[None]:
    cards = range(CARD_COUNT) if devices is None or not CARD_COUNT else map(index_of, devices)
    streams = [stream_of(card) for card in (None, *cards)] if enabled else []
    states = [stream.get_state() for stream in streams]
    try:
        yield
    finally:
        for stream, state in zip(streams, states):
            stream.set_state(state)

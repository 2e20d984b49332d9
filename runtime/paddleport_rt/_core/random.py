"""Random streams, and the one function through which every random number is drawn."""

from __future__ import annotations

import contextlib
import functools
import secrets
import struct
import threading
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import paddle
from paddle.base import core

from . import devices, meta
from .dims import as_int
from .dtypes import DType, Tensor
from .errors import refuse
from .places import ACCELERATOR, ONLY_CPU, card_of, card_place, current_place
from .samplers import SAMPLERS

_TORCH_DEFAULT_SEED = 67280421310721
# A saved state: this header (tag, format version, seed, offset, length), then Paddle's text for its CPU engine.
_HEADER = struct.Struct("<6sHQQI")
_TAG, _VERSION = b"paddle", 1
_ENGINE_BYTES = 6600  # states have one size, so that they can be stacked and sent between processes


class Draw(NamedTuple):
    """One random operation of torch. The distribution and its parameters have the names that aten gives them."""

    distribution: str
    shape: Sequence[int]
    dtype: DType
    parameters: dict[str, Any]
    generator: Generator | None


Source = Callable[[Draw], Tensor]
Watcher = Callable[[Source, Draw], Tensor]  # it answers a draw, and may ask the source outside it


def stream_of(card: int | None) -> Any:
    """Paddle's own generator for a card or the CPU, from which all its kernels draw."""
    if card is None:
        return core.default_cpu_generator()
    if ACCELERATOR in ("gpu", "xpu"):
        return (core.default_cuda_generator if ACCELERATOR == "gpu" else core.default_xpu_generator)(card)
    return core.default_custom_device_generator(card_place(card))


class Generator:
    """An independent stream. It takes the place of Paddle's own for the length of each draw."""

    def __init__(self, device: Any = "cpu") -> None:
        self._device = str(devices.device(device))
        if self._device.startswith("cuda") and ONLY_CPU:
            raise RuntimeError("Cannot get a CUDA generator: this build of Paddle sees no accelerator")
        self._own = core.Generator()
        self._own.manual_seed(_TORCH_DEFAULT_SEED)

    @property
    def device(self) -> Any:
        return devices.device(self._device)

    def manual_seed(self, seed: int) -> Generator:
        seed = as_int(seed)
        if not -(2**63) <= seed < 2**64:
            raise ValueError("Overflow when unpacking long long")
        self._own.manual_seed(seed % 2**64)
        return self

    def seed(self) -> int:
        return self.manual_seed(secrets.randbits(63)).initial_seed()

    def initial_seed(self) -> int:
        return int(self._own.initial_seed())

    def get_state(self) -> Tensor:
        _, seed, offset, engine = self._own.get_state().__getstate__()
        text = bytes(engine)
        packed = _HEADER.pack(_TAG, _VERSION, seed, offset, len(text)) + text.ljust(_ENGINE_BYTES)
        return paddle.to_tensor(np.frombuffer(packed, np.uint8), place=paddle.CPUPlace())

    def set_state(self, new_state: Tensor) -> Generator:
        if not isinstance(new_state, paddle.Tensor) or new_state.dtype != paddle.uint8:
            raise TypeError("RNG state must be a torch.ByteTensor")
        packed = new_state.numpy().tobytes()
        if len(packed) != _HEADER.size + _ENGINE_BYTES or not packed.startswith(_TAG):
            refuse("torch.Generator.set_state", "this state was not saved on Paddle, whose streams differ from torch's")
        _, version, seed, offset, length = _HEADER.unpack_from(packed)
        if version != _VERSION:
            raise RuntimeError(f"this random state has format {version}; upgrade paddleport to read it")
        seed = (seed + 2**63) % 2**64 - 2**63  # Paddle writes it unsigned and reads it signed
        current = self._own.get_state()
        state = current.__new__(type(current))
        state.__setstate__((current.__getstate__()[0], seed, offset, list(packed[_HEADER.size :][:length])))
        self._own.set_state(state)
        return self

    def clone_state(self) -> Generator:
        return Generator(self._device).set_state(self.get_state())

    def __reduce__(self) -> tuple[Any, ...]:
        return Generator, (self._device,), self.get_state().numpy().tobytes()

    def __setstate__(self, packed: bytes) -> None:
        self.set_state(paddle.to_tensor(np.frombuffer(packed, np.uint8)))


def default_generator_of(device: str) -> Generator:
    generator = Generator(device)
    generator._own = stream_of(devices.device(device).index)
    return generator


default_generator = default_generator_of("cpu")
# Keeps a thread from drawing out of the stream that another has swapped in.
_drawing = threading.RLock()


@contextlib.contextmanager
def _drawing_from(own: Any, card: int | None) -> Iterator[None]:
    """The CPU's stream is swapped beside a card's, because Paddle runs there a kernel that a custom device lacks."""
    streams = [stream_of(None)] if card is None else [stream_of(card), stream_of(None)]
    saved, start = [stream.get_state() for stream in streams], own.get_state()
    for stream in streams:
        stream.set_state(start)
    try:
        yield
    finally:
        ends = [stream.get_state() for stream in streams]
        own.set_state(ends[-1] if card is None or ends[0].__getstate__() == start.__getstate__() else ends[0])
        for stream, state in zip(streams, saved):
            stream.set_state(state)


def sample(request: Draw) -> Tensor:
    sampler, generator = SAMPLERS[request.distribution], request.generator
    with _drawing:
        if generator is None or generator._own is stream_of(card := card_of(current_place())):
            return sampler(request.shape, request.dtype, **request.parameters)
        if not paddle.in_dynamic_mode():
            refuse("torch.Generator", "a function traced by to_static can draw only from the default generator")
        with _drawing_from(generator._own, card):
            return sampler(request.shape, request.dtype, **request.parameters)


# `paddleport verify` assigns here to replay torch's draws.
source: Source = sample


class _Watchers(threading.local):
    stack: tuple[Watcher, ...] = ()


_watchers = _Watchers()
_sources_before: list[Source] = []  # an entry for each watcher, in any thread


def _through_watchers(last: Source, request: Draw) -> Tensor:
    return functools.reduce(lambda outer, each: functools.partial(each, outer), _watchers.stack, last)(request)


@contextlib.contextmanager
def watched_by(watcher: Watcher) -> Iterator[None]:
    """Hand it this thread's draws. `source` is replaced, because fused kernels draw for themselves while it is not."""
    global source
    with _drawing:
        _sources_before.append(source)
        source = functools.partial(_through_watchers, _sources_before[0])
    _watchers.stack += (watcher,)
    try:
        yield
    finally:
        _watchers.stack = _watchers.stack[:-1]
        with _drawing:
            source = _sources_before.pop()


def draw(
    distribution: str, shape: Sequence[int], dtype: DType, generator: Generator | None = None, **parameters: Any
) -> Tensor:
    """What one random operation of torch returns, with no gradient. `samplers.py` lists the distributions."""
    if generator is not None and not isinstance(generator, Generator):
        raise TypeError(f"argument 'generator' must be torch.Generator, not {type(generator).__name__}")
    if meta.state.shapes_only:
        return meta.stand_in(shape, dtype)
    return source(Draw(distribution, shape, dtype, parameters, generator))

"""Random streams, and the one function through which every random number is drawn."""

from __future__ import annotations

import secrets
import struct
import threading
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import paddle

from . import meta
from .dims import as_int
from .dtypes import DType, Tensor
from .errors import refuse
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


def _stream(device: str) -> Any:
    """Paddle's own generator for a device, from which all its kernels draw."""
    name, _, index = device.partition(":")
    core = paddle.base.core
    return core.default_cuda_generator(int(index or 0)) if name in ("cuda", "gpu") else core.default_cpu_generator()


class Generator:
    """An independent stream. It takes the place of Paddle's own for the length of each draw."""

    def __init__(self, device: Any = "cpu") -> None:
        self._device = str(device)
        if self._device.startswith("cuda") and not paddle.is_compiled_with_cuda():
            raise RuntimeError("Cannot get a CUDA generator: this build of Paddle has no CUDA")
        self._own = paddle.base.core.Generator()
        self._own.manual_seed(_TORCH_DEFAULT_SEED)

    @property
    def device(self) -> Any:
        from .registry import FUNCTIONS

        return FUNCTIONS["device"](self._device)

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
    generator._own = _stream(device)
    return generator


default_generator = default_generator_of("cpu")
# Keeps a thread from drawing out of the stream that another has swapped in.
_drawing = threading.RLock()


def sample(request: Draw) -> Tensor:
    sampler, generator = SAMPLERS[request.distribution], request.generator
    with _drawing:
        if generator is None or generator._own is (stream := _stream(paddle.get_device())):
            return sampler(request.shape, request.dtype, **request.parameters)
        if not paddle.in_dynamic_mode():
            refuse("torch.Generator", "a function traced by to_static can draw only from the default generator")
        saved = stream.get_state()
        stream.set_state(generator._own.get_state())
        try:
            return sampler(request.shape, request.dtype, **request.parameters)
        finally:
            generator._own.set_state(stream.get_state())
            stream.set_state(saved)


# `paddleport verify` assigns here to replay torch's draws.
source: Callable[[Draw], Tensor] = sample


def draw(
    distribution: str, shape: Sequence[int], dtype: DType, generator: Generator | None = None, **parameters: Any
) -> Tensor:
    """What one random operation of torch returns, with no gradient. `samplers.py` lists the distributions."""
    if generator is not None and not isinstance(generator, Generator):
        raise TypeError(f"argument 'generator' must be torch.Generator, not {type(generator).__name__}")
    if meta.state.shapes_only:
        return meta.stand_in(shape, dtype)
    return source(Draw(distribution, shape, dtype, parameters, generator))

"""A tensor as a file holds it, and writing files safely."""

from __future__ import annotations

import contextlib
import math
import os
import secrets
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, NamedTuple, TypeAlias

import numpy as np
import numpy.typing as npt

Array: TypeAlias = npt.NDArray[Any]


class FormatError(RuntimeError):
    """The file is damaged, or is not of this format."""


class Element(NamedTuple):
    carrier: str  # the NumPy dtype that holds its bits
    torch_storage: str | None
    safetensors: str | None


ELEMENTS = {
    "bool": Element("?", "BoolStorage", "BOOL"),
    "uint8": Element("u1", "ByteStorage", "U8"),
    "int8": Element("i1", "CharStorage", "I8"),
    "int16": Element("<i2", "ShortStorage", "I16"),
    "int32": Element("<i4", "IntStorage", "I32"),
    "int64": Element("<i8", "LongStorage", "I64"),
    "float16": Element("<f2", "HalfStorage", "F16"),
    "bfloat16": Element("<u2", "BFloat16Storage", "BF16"),
    "float32": Element("<f4", "FloatStorage", "F32"),
    "float64": Element("<f8", "DoubleStorage", "F64"),
    "complex64": Element("<c8", "ComplexFloatStorage", "C64"),
    "complex128": Element("<c16", "ComplexDoubleStorage", None),
    "uint16": Element("<u2", None, "U16"),
    "uint32": Element("<u4", None, "U32"),
    "uint64": Element("<u8", None, "U64"),
    "float8_e4m3fn": Element("u1", None, "F8_E4M3"),
    "float8_e5m2": Element("u1", None, "F8_E5M2"),
}


def item_size(dtype: str) -> int:
    return np.dtype(ELEMENTS[dtype].carrier).itemsize


def contiguous_strides(shape: Sequence[int]) -> tuple[int, ...]:
    return tuple(math.prod(max(size, 1) for size in shape[axis + 1 :]) for axis in range(len(shape)))


class Memory:
    """Bytes that several tensors may share."""

    def __init__(self, data: Array, location: str = "cpu") -> None:
        self.data, self.location = data, location

    def read(self, dtype: str, start: int, stop: int) -> Array:
        return self.data[start * item_size(dtype) : stop * item_size(dtype)].view(ELEMENTS[dtype].carrier)


@dataclass(frozen=True, eq=False)
class Stored:
    memory: Memory
    dtype: str
    offset: int
    shape: tuple[int, ...]
    strides: tuple[int, ...]
    requires_grad: bool = False
    fields: dict[str, Any] | None = None  # attributes that the program set on it
    subclass: type | None = None

    @classmethod
    def of(cls, array: Array, dtype: str) -> Stored:
        data = np.ascontiguousarray(array, ELEMENTS[dtype].carrier).reshape(-1).view(np.uint8)
        return cls(Memory(data), dtype, 0, array.shape, contiguous_strides(array.shape))

    @property
    def end(self) -> int:
        """One past the last element that it reads."""
        if 0 in self.shape:
            return self.offset
        return self.offset + 1 + sum((size - 1) * stride for size, stride in zip(self.shape, self.strides))

    def array(self) -> Array:
        span = self.memory.read(self.dtype, self.offset, self.end)
        return np.lib.stride_tricks.as_strided(span, self.shape, [stride * span.itemsize for stride in self.strides])


def raw_bytes(array: Array) -> memoryview:
    return np.ascontiguousarray(array).reshape(-1).view(np.uint8).data


def read_exactly(file: IO[bytes], count: int) -> Array:
    """Checks the file's length first, so that a damaged size asks for no memory."""
    start = file.tell()
    if not 0 <= count <= file.seek(0, os.SEEK_END) - start:
        raise FormatError("the file is truncated")
    file.seek(start)
    return np.frombuffer(file.read(count), np.uint8)


@contextlib.contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path` only once it is whole."""
    target = Path(path).resolve()
    if target.exists() and not target.is_file():  # a device or a pipe
        with open(path, "wb") as file:
            yield file
        return
    partial = target.with_name(f".{target.name[:50]}.{secrets.token_hex(4)}.partial")
    try:
        with partial.open("xb") as file:
            yield file
        if target.exists():
            shutil.copymode(target, partial)
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def writing(f: Any) -> contextlib.AbstractContextManager[IO[bytes]]:
    """For an argument that is a path, or a file that is open already."""
    return replacing(f) if isinstance(f, (str, os.PathLike)) else contextlib.nullcontext(f)

"""`safetensors.torch` and `safetensors.safe_open`, for Paddle's tensors. The safetensors package is not needed."""

from __future__ import annotations

import contextlib
import io
import os
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np
import paddle

from .. import method
from .._core.dtypes import Tensor
from .._tensor.assignments import at
from ..serialization._tensors import Loader, Saver
from ..serialization.formats import safetensors as file_format
from ..serialization.formats.stored import FormatError, Stored, replacing

__all__ = [
    "SafetensorError",
    "load",
    "load_file",
    "load_model",
    "safe_open",
    "save",
    "save_file",
    "save_model",
    "storage_ptr",
    "storage_size",
]

Filename = str | os.PathLike[str]


class SafetensorError(Exception):
    pass


@contextlib.contextmanager
def _naming(name: Any) -> Iterator[None]:
    try:
        yield
    except FormatError as error:
        raise SafetensorError(f"{name}: {error}") from error


def _tensor(stored: Stored, device: Any = "cpu") -> Tensor:
    return Loader(lambda tensor, _: tensor if str(device) == "cpu" else method.to(tensor, device)).tensor(stored)


class _Slice:
    def __init__(self, file: safe_open, name: str) -> None:
        self.file, self.name = file, name

    def get_shape(self) -> list[int]:
        return list(self.file.reader.table[self.name]["shape"])

    def get_dtype(self) -> str:
        return self.file.reader.table[self.name]["dtype"]

    def __getitem__(self, index: Any) -> Any:
        return at(self.file.get_tensor(self.name))[index]


class safe_open:
    """`backend` chooses only how the bytes are read."""

    def __init__(
        self, filename: Filename, framework: str = "pt", device: Any = "cpu", *, backend: str = "mmap"
    ) -> None:
        if framework not in ("pt", "torch", "pytorch", "paddle", "np", "numpy"):
            raise SafetensorError(f"framework {framework} is invalid")
        self.filename, self.device, self.gives_arrays = filename, device, framework in ("np", "numpy")
        with open(filename, "rb") as file, _naming(filename):
            self.reader = file_format.Reader(file)

    def __enter__(self) -> safe_open:
        return self

    def __exit__(self, *exception: object) -> None:
        self.reader.close()

    def keys(self) -> list[str]:
        return sorted(self.reader.table)

    def offset_keys(self) -> list[str]:
        return self.reader.names()

    def metadata(self) -> dict[str, str] | None:
        return self.reader.metadata

    def get_tensor(self, name: str) -> Any:
        if name not in self.reader.table:
            raise SafetensorError(f"File does not contain tensor {name}")
        stored = self.reader.tensor(name)
        if not self.gives_arrays:
            return _tensor(stored, self.device)
        return np.array(stored.array()).view(stored.dtype)  # raises for a dtype that NumPy lacks

    def get_tensors(self) -> dict[str, Any]:
        return {name: self.get_tensor(name) for name in self.offset_keys()}

    def get_slice(self, name: str) -> _Slice:
        return _Slice(self, name)


def load_file(filename: Filename, device: Any = "cpu", *, backend: str = "mmap") -> dict[str, Tensor]:
    with safe_open(filename, device=device) as file:
        return file.get_tensors()


def load(data: bytes) -> dict[str, Tensor]:
    with _naming("the data"):
        reader = file_format.Reader(io.BytesIO(data))
    return {name: _tensor(reader.tensor(name)) for name in reader.names()}


def storage_ptr(tensor: Tensor) -> int:
    return tensor.untyped_storage().data_ptr()


def storage_size(tensor: Tensor) -> int:
    return tensor.untyped_storage().nbytes()


def _aliases(tensors: dict[str, Tensor]) -> list[list[str]]:
    """The groups of names that stand for the very same values."""
    groups = defaultdict(list)
    for name, tensor in sorted(tensors.items()):
        if 0 not in tensor.shape:
            groups[tensor.data_ptr(), tuple(tensor.shape), tuple(tensor.strides)].append(name)
    return [names for names in groups.values() if len(names) > 1]


def _stored(tensors: dict[str, Tensor]) -> dict[str, Stored]:
    if not isinstance(tensors, dict) or not all(isinstance(tensor, paddle.Tensor) for tensor in tensors.values()):
        raise ValueError("Expected a dict of [str, torch.Tensor]")
    if shared := _aliases(tensors):
        raise RuntimeError(f"Some tensors share memory, and would not after loading: {shared}. Use `save_model`.")
    saver = Saver()
    return {name: saver.stored(tensor) for name, tensor in tensors.items()}


def save_file(tensors: dict[str, Tensor], filename: Filename, metadata: dict[str, str] | None = None) -> None:
    with _naming(filename), replacing(filename) as file:
        file_format.write(_stored(tensors), file, metadata)


def save(tensors: dict[str, Tensor], metadata: dict[str, str] | None = None) -> bytes:
    with _naming("the data"):
        file_format.write(_stored(tensors), buffer := io.BytesIO(), metadata)
    return buffer.getvalue()


def save_model(
    model: Any, filename: Filename, metadata: dict[str, str] | None = None, force_contiguous: bool = True
) -> None:
    state = model.state_dict()
    dropped = {name: kept for kept, *others in _aliases(state) for name in others}
    kept = {name: tensor for name, tensor in state.items() if name not in dropped}
    save_file(kept, filename, {**dropped, **(metadata or {})} or None)


def load_model(
    model: Any, filename: Filename, strict: bool = True, device: Any = "cpu", *, backend: str = "mmap"
) -> tuple[set[str], list[str]]:
    state = load_file(filename, device)
    covered = {name for names in _aliases(model.state_dict()) if not state.keys().isdisjoint(names) for name in names}
    missing, unexpected = model.load_state_dict(state, strict=False)
    missing = set(missing) - covered
    if strict and (missing or unexpected):
        raise RuntimeError(
            f"Error(s) in loading state_dict for {type(model).__name__}:\n"
            f"    Missing key(s): {sorted(missing)}\n    Unexpected key(s): {unexpected}"
        )
    return missing, unexpected

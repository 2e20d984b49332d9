"""Reading what `torch.save` writes: a zip archive, or before torch 1.6 a run of pickles followed by the data."""

from __future__ import annotations

import contextlib
import io
import pickle
import struct
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from typing import IO, Any, NamedTuple

import numpy as np

from .pickles import PLAIN_DATA, Unpickler, refuse_global, skim
from .stored import ELEMENTS, Array, FormatError, Memory, Stored, item_size, read_exactly

LEGACY_MAGIC, LEGACY_VERSION = 0x1950A86A20F9469CFC6C, 1001


class _StorageType(NamedTuple):
    dtype: str


class _Storage(NamedTuple):
    memory: Memory
    dtype: str
    offset: int = 0


_STORAGE_TYPES = {
    f"{module}.{element.torch_storage}": _StorageType(dtype)
    for dtype, element in ELEMENTS.items()
    for module in ("torch", "torch.cuda")
    if element.torch_storage
} | {"torch.storage.UntypedStorage": _StorageType("uint8")}


def _view(
    storage: _Storage, dtype: str, offset: int, shape: Any, strides: Any, requires_grad: Any, flags: Any
) -> Stored:
    layout = (offset, *shape, *strides)
    if len(shape) != len(strides) or not all(type(number) is int and number >= 0 for number in layout):
        raise FormatError("a tensor has an invalid shape")
    stored = Stored(storage.memory, dtype, storage.offset + offset, tuple(shape), tuple(strides), bool(requires_grad))
    if 0 not in shape and stored.end * item_size(dtype) > stored.memory.data.size:
        raise FormatError("a tensor reaches past the end of its data")
    if flags:  # torch saves a lazily conjugated or negated tensor as the original and a flag
        array = np.conj(stored.array()) if flags.get("conj") else stored.array()
        return Stored.of(np.asarray(-array if flags.get("neg") else array), dtype)
    return stored


def tensor_globals(finish: Callable[[Stored], Any]) -> dict[str, Any]:
    """The globals that rebuild tensors. `finish` makes the caller's kind of tensor."""

    def typed(
        storage: Any, offset: int, shape: Any, strides: Any, grad: Any = False, hooks: Any = None, flags: Any = None
    ) -> Any:
        return finish(_view(storage, storage.dtype, offset, shape, strides, grad, flags))

    def untyped(
        storage: Any, offset: int, shape: Any, strides: Any, grad: Any, hooks: Any, dtype: Any, flags: Any = None
    ) -> Any:
        return finish(_view(storage, str(dtype).rpartition(".")[2], offset, shape, strides, grad, flags))

    return {
        **PLAIN_DATA,
        **_STORAGE_TYPES,
        "torch._utils._rebuild_tensor": typed,
        "torch._utils._rebuild_tensor_v2": typed,
        "torch._utils._rebuild_tensor_v3": untyped,
    }


@contextlib.contextmanager
def _reporting_damage() -> Iterator[None]:
    try:
        yield
    except (zipfile.BadZipFile, zlib.error, struct.error, EOFError, KeyError, ValueError, OSError) as error:
        raise FormatError(f"the file is truncated or damaged ({error})") from error


class _Archive:
    def __init__(self, file: IO[bytes]) -> None:
        with _reporting_damage():
            self.archive = zipfile.ZipFile(file)
        self.entries = {entry.filename.partition("/")[2]: entry for entry in self.archive.infolist()}
        if "constants.pkl" in self.entries:
            raise FormatError("it is a TorchScript program; in torch, save its state_dict() instead")
        if "data.pkl" not in self.entries:
            raise FormatError("it is a zip archive, but not a torch checkpoint")
        if "byteorder" in self.entries and self.record("byteorder") != b"little":
            raise FormatError("it was saved on a big-endian machine")
        self.pickled = self.record("data.pkl")

    def record(self, name: str) -> bytes:
        with _reporting_damage():
            entry = self.entries[name]
            if getattr(entry, "CRC", None) == 0:  # torch can be told not to compute it
                del entry.CRC
            return self.archive.read(entry)

    def data(self, key: str) -> Array:
        return np.frombuffer(self.record(f"data/{key}"), np.uint8)


class _Legacy:
    def __init__(self, file: IO[bytes]) -> None:
        try:
            recognized = Unpickler(file, {}).load() == LEGACY_MAGIC
        except Exception:  # arbitrary bytes fail in many ways
            recognized = False
        if not recognized:
            raise FormatError("it is not a torch checkpoint")
        try:
            Unpickler(file, {}).load(), Unpickler(file, {}).load()  # the version, and a description of the machine
            start = file.tell()
            sizes = {pid[2]: item_size(pid[1].dtype) for pid in skim(file, _STORAGE_TYPES)[1] if pid[0] == "storage"}
            end = file.tell()
            file.seek(start)
            self.pickled, self.storages = file.read(end - start), {}
            for key in Unpickler(file, {}).load():
                self.storages[key] = read_exactly(file, struct.unpack("<q", file.read(8))[0] * sizes[key])
        except Exception as error:
            raise FormatError(f"the file is truncated or damaged ({error})") from error

    def data(self, key: str) -> Array:
        return self.storages.pop(key)


def open_checkpoint(file: IO[bytes]) -> _Archive | _Legacy:
    start, signature = file.tell(), file.read(4)
    file.seek(start)
    return _Archive(file) if signature == b"PK\x03\x04" else _Legacy(file)


def read(
    file: IO[bytes], known: Mapping[str, Any], find_other: Callable[[str, str], Any] = refuse_global, **options: Any
) -> Any:
    """The saved object. `known` holds `tensor_globals(...)` and whatever else the caller allows."""
    checkpoint = open_checkpoint(file)
    memories: dict[str, Memory] = {}

    def load_persistent(pid: Any) -> Any:
        if pid[0] == "module":  # old files hold the source of each module's class beside it
            return pid[1]
        _, storage_type, key, location, _, *view = pid
        if key not in memories:
            memories[key] = Memory(checkpoint.data(key), location)
        return _Storage(memories[key], storage_type.dtype, view[0][1] if view and view[0] else 0)

    try:
        return Unpickler(io.BytesIO(checkpoint.pickled), known, find_other, load_persistent, **options).load()
    except (EOFError, pickle.UnpicklingError) as error:
        if type(error) not in (EOFError, pickle.UnpicklingError):
            raise
        raise FormatError(f"the file is damaged ({error})") from error

"""Writing what `torch.load` reads."""

from __future__ import annotations

import pickle
import struct
import types
import zipfile
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import IO, Any

from .stored import ELEMENTS, Memory, Stored, item_size, raw_bytes
from .torch_reader import LEGACY_MAGIC, LEGACY_VERSION

_ALIGNMENT = 64  # lets torch map the data into memory


@dataclass(frozen=True)
class Global:
    """A name in torch, which is not there to be imported."""

    module: str
    name: str

    def __call__(self, *args: Any) -> Any:
        raise NotImplementedError("pickle only asks that a constructor be callable")


@dataclass
class _Record:
    """The range of one storage that the saved tensors use."""

    key: str
    memory: Memory
    dtype: str
    views: list[Stored] = field(default_factory=list)
    start: int = 0
    stop: int = 0

    def measure(self) -> None:
        self.start, self.stop = min(view.offset for view in self.views), max(view.end for view in self.views)

    def length(self) -> int:
        """In elements of its storage type; a dtype that has none is stored as bytes."""
        return (self.stop - self.start) * (1 if ELEMENTS[self.dtype].torch_storage else item_size(self.dtype))

    def content(self) -> memoryview:
        return raw_bytes(self.memory.read(self.dtype, self.start, self.stop))


@dataclass
class _Later:
    """A number that is known only when every tensor has been seen."""

    value: Callable[[], int]


class _Pickler(pickle._Pickler):
    """The C pickler can write only globals that it can import."""

    def __init__(self, translate: Callable[[Any], Any], protocol: int, legacy: bool) -> None:
        self.chunks: list[Any] = []
        super().__init__(types.SimpleNamespace(write=self.chunks.append), protocol)
        self.framer.start_framing = lambda: None  # type: ignore[attr-defined]  # frames are optional
        self.translate, self.legacy = translate, legacy
        self.records: dict[tuple[int, str], _Record] = {}

    def save(self, obj: Any, save_persistent_id: bool = True) -> None:
        if isinstance(obj, (type, types.FunctionType)) and isinstance(renamed := self.translate(obj), Global):
            obj = renamed
        if type(obj) is Global:
            self.chunks.append(f"c{obj.module}\n{obj.name}\n".encode())
        elif type(obj) is _Later:
            self.chunks.append(obj)
        else:
            super().save(obj, save_persistent_id)  # type: ignore[misc]

    def persistent_id(self, obj: Any) -> Any:
        if type(obj) is not _Record:
            return None
        typed = ELEMENTS[obj.dtype].torch_storage
        kind = Global("torch", typed) if typed else Global("torch.storage", "UntypedStorage")
        return "storage", kind, obj.key, obj.memory.location, _Later(obj.length), *[None] * self.legacy

    def save_global(self, obj: Any, name: str | None = None) -> None:
        if isinstance(renamed := self.translate(obj), Global):
            self.save(renamed)
        else:
            super().save_global(obj, name)  # type: ignore[misc]

    def reducer_override(self, obj: Any) -> Any:
        found = obj if isinstance(obj, Stored) else self.translate(obj)
        if isinstance(found, Global):
            return found.name  # a string asks for save_global
        return self._reduce_tensor(found) if isinstance(found, Stored) else found

    def _reduce_tensor(self, tensor: Stored) -> Any:
        fresh = _Record(str(len(self.records)), tensor.memory, tensor.dtype)
        record = self.records.setdefault((id(tensor.memory), tensor.dtype), fresh)
        record.views.append(tensor)
        offset = _Later(lambda: tensor.offset - record.start)
        arguments: tuple[Any, ...] = record, offset, tensor.shape, tensor.strides, tensor.requires_grad, OrderedDict()
        rebuild = Global("torch._utils", "_rebuild_tensor_v2")
        if not ELEMENTS[tensor.dtype].torch_storage:
            rebuild, arguments = (
                Global("torch._utils", "_rebuild_tensor_v3"),
                (*arguments, Global("torch", tensor.dtype)),
            )
        if tensor.fields or tensor.subclass:
            arguments = rebuild, tensor.subclass or Global("torch", "Tensor"), arguments, tensor.fields or {}
            rebuild = Global("torch._tensor", "_rebuild_from_type_v2")
        return rebuild, arguments

    def pickled(self, obj: Any) -> bytes:
        self.dump(obj)
        for record in self.records.values():
            record.measure()
        return b"".join(pickle.dumps(c.value(), 2)[2:-1] if type(c) is _Later else c for c in self.chunks)


def _add_entry(archive: zipfile.ZipFile, name: str, content: bytes | memoryview) -> None:
    entry = zipfile.ZipInfo(f"archive/{name}")
    is_large = len(content) * 1.05 > zipfile.ZIP64_LIMIT
    # The fixed header, the name, the padding's own header, and the sizes of a large entry.
    header = 30 + len(entry.filename) + 4 + 20 * is_large
    padding = -(archive.start_dir + header) % _ALIGNMENT
    entry.extra = struct.pack("<2sH", b"FB", padding) + bytes(padding)
    with archive.open(entry, "w", force_zip64=is_large) as stream:
        stream.write(content)


def write(
    obj: Any,
    file: IO[bytes],
    translate: Callable[[Any], Any] = lambda obj: NotImplemented,
    protocol: int = 2,
    legacy: bool = False,
) -> None:
    """`translate` gives an object as a `Stored`, a `Global`, a value of `__reduce__`, or NotImplemented."""
    pickler = _Pickler(translate, protocol, legacy)
    pickled, records = pickler.pickled(obj), pickler.records.values()
    if legacy:
        sizes = {"short": 2, "int": 4, "long": 4}
        machine = {"protocol_version": LEGACY_VERSION, "little_endian": True, "type_sizes": sizes}
        file.write(b"".join(pickle.dumps(part, 2) for part in (LEGACY_MAGIC, LEGACY_VERSION, machine)))
        file.write(pickled + pickle.dumps([record.key for record in records], 2))
        for record in records:
            file.write(struct.pack("<q", record.length()))
            file.write(record.content())
        return
    with zipfile.ZipFile(file, "w") as archive:
        _add_entry(archive, "data.pkl", pickled)
        _add_entry(archive, "byteorder", b"little")
        for record in records:
            _add_entry(archive, f"data/{record.key}", record.content())
        _add_entry(archive, "version", b"3\n")

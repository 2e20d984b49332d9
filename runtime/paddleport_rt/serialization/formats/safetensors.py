"""The safetensors format: a length, a JSON table of tensors, and their bytes."""

from __future__ import annotations

import io
import json
import math
import mmap
import os
import struct
from collections.abc import Mapping
from typing import IO, Any

import numpy as np

from .stored import ELEMENTS, FormatError, Memory, Stored, contiguous_strides, item_size, raw_bytes

_DTYPES = {element.safetensors: dtype for dtype, element in ELEMENTS.items() if element.safetensors}
_LARGEST_HEADER = 100_000_000  # the format's own limit


class Reader:
    """Reads each tensor when it is asked for, from a mapping: threads and forked workers would share a file's position.

    The file may be closed once this is made.
    """

    def __init__(self, file: IO[bytes]) -> None:
        try:
            (length,) = struct.unpack("<Q", file.read(8))
            if length > _LARGEST_HEADER:
                raise ValueError("the header is too large")
            self.table: dict[str, Any] = dict(json.loads(file.read(length)))
            self.metadata: dict[str, str] | None = self.table.pop("__metadata__", None)
            self.start, end = 8 + length, 0
            for name, entry in sorted(self.table.items(), key=lambda item: item[1]["data_offsets"]):
                if entry["dtype"] not in _DTYPES:
                    raise FormatError(f"{name!r} has the dtype {entry['dtype']}, which is not supported")
                size = math.prod(entry["shape"]) * item_size(_DTYPES[entry["dtype"]])
                sound = all(type(each) is int and each >= 0 for each in entry["shape"])
                if not sound or entry["data_offsets"] != [end, end := end + size]:
                    raise ValueError(f"the shape and offsets of {name!r} disagree")
        except (struct.error, ValueError, TypeError, KeyError, RecursionError) as error:
            raise FormatError(f"it is not a safetensors file, or its header is damaged ({error})") from error
        if (length := file.seek(0, os.SEEK_END)) != self.start + end:
            raise FormatError(f"the file is truncated or damaged: it has {length} bytes, not {self.start + end}")
        self.data: bytes | mmap.mmap
        if isinstance(file, io.BytesIO):
            self.data = file.getvalue()
        else:
            self.data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)

    def close(self) -> None:
        if isinstance(self.data, mmap.mmap):
            self.data.close()

    def names(self) -> list[str]:
        return sorted(self.table, key=lambda name: self.table[name]["data_offsets"])

    def tensor(self, name: str) -> Stored:
        entry = self.table[name]
        (start, stop), shape = entry["data_offsets"], tuple(entry["shape"])
        memory = Memory(np.frombuffer(self.data[self.start + start : self.start + stop], np.uint8))
        return Stored(memory, _DTYPES[entry["dtype"]], 0, shape, contiguous_strides(shape))


def write(tensors: Mapping[str, Stored], file: IO[bytes], metadata: Mapping[str, str] | None = None) -> None:
    if not all(isinstance(text, str) for pair in (metadata or {}).items() for text in pair):
        raise TypeError("safetensors metadata maps strings to strings")
    table: dict[str, Any] = {} if metadata is None else {"__metadata__": dict(metadata)}
    names, end = sorted(tensors, key=lambda name: (-item_size(tensors[name].dtype), name)), 0  # keeps each aligned
    for name in names:
        tensor = tensors[name]
        if (dtype := ELEMENTS[tensor.dtype].safetensors) is None or name == "__metadata__":
            raise FormatError(f"safetensors cannot hold {name!r}, of dtype {tensor.dtype}")
        offsets = [end, end := end + math.prod(tensor.shape) * item_size(tensor.dtype)]
        table[name] = {"dtype": dtype, "shape": tensor.shape, "data_offsets": offsets}
    header = json.dumps(table, separators=(",", ":")).encode()
    header += b" " * (-len(header) % 8)
    file.write(struct.pack("<Q", len(header)) + header)
    for name in names:
        file.write(raw_bytes(tensors[name].array()))

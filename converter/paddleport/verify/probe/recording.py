"""The recording of a run on torch.

After the line `paddleport recording 1`, each record is two little-endian 64-bit lengths, that many bytes of JSON
(`[key, facts, [[dtype, count], ...]]`) and that many bytes of raw arrays. The last record has the key `["end"]`.
Reading one executes nothing.
"""

from __future__ import annotations

import json
import os
import struct
from collections.abc import Sequence
from typing import Any

import numpy as np

Key = tuple[Any, ...]
Array = np.ndarray[Any, Any]

FORMAT = 1
END: Key = ("end",)
_MAGIC = b"paddleport recording "
_LENGTHS = struct.Struct("<QQ")


class BadRecording(ValueError):
    pass


class Writer:
    def __init__(self, path: str) -> None:
        self._file = open(path, "wb")  # noqa: SIM115 (open for the whole run)
        self.size = self._file.write(_MAGIC + b"%d\n" % FORMAT)

    def write(self, key: Key, facts: Any, arrays: Sequence[Array] = ()) -> None:
        header = json.dumps([key, facts, [(array.dtype.str, array.size) for array in arrays]]).encode()
        data = b"".join(array.tobytes() for array in arrays)
        self.size += self._file.write(_LENGTHS.pack(len(header), len(data)) + header) + self._file.write(data)

    def flush(self) -> None:
        self._file.flush()


class Reader:
    def __init__(self, path: str) -> None:
        self._file = open(path, "rb")  # noqa: SIM115 (open for the whole run)
        first = self._file.readline(100)
        if not first.startswith(_MAGIC):
            raise BadRecording("not a paddleport recording")
        if first != _MAGIC + b"%d\n" % FORMAT:
            raise BadRecording("recorded by a newer paddleport; upgrade it")
        self._offsets: dict[Key, int] = {}
        offset, size, decoder = len(first), os.path.getsize(path), json.JSONDecoder()
        try:
            while offset < size:
                self._file.seek(offset)
                header_size, data_size = _LENGTHS.unpack(self._file.read(_LENGTHS.size))
                key, _ = decoder.raw_decode(self._file.read(min(header_size, 10_000)).decode(), 1)
                self._offsets[tuple(key)] = offset
                offset += _LENGTHS.size + header_size + data_size
        except (struct.error, ValueError, TypeError):
            raise BadRecording("the recording is damaged") from None
        if offset != size or END not in self._offsets:
            raise BadRecording("the recording is cut short")

    def __contains__(self, key: Key) -> bool:
        return key in self._offsets

    def read(self, key: Key) -> tuple[Any, list[Array]]:
        self._file.seek(self._offsets[key])
        header_size, data_size = _LENGTHS.unpack(self._file.read(_LENGTHS.size))
        _, facts, layouts = json.loads(self._file.read(header_size))
        data, arrays, offset = self._file.read(data_size), [], 0
        for dtype, count in layouts:
            arrays.append(np.frombuffer(data, dtype, count, offset))
            offset += arrays[-1].nbytes
        return facts, arrays

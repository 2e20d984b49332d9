"""The recording of a run on torch.

After the line `paddleport recording 2`, each record is two little-endian 64-bit lengths, that many bytes of JSON
(`[key, facts, [[dtype, count], ...]]`) and that many bytes of raw arrays. A whole recording has a record with the key
`["end"]`. Reading one executes nothing.
"""

from __future__ import annotations

import json
import mmap
import struct
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

Key = tuple[Any, ...]
Array = np.ndarray[Any, Any]

FORMAT = 2
END: Key = ("end",)
MAGIC = b"paddleport recording "
# Among an event's labels: what is known of the event as a whole.
ABOUT = "#"
_LENGTHS = struct.Struct("<QQ")


def is_seed(distribution: str, shape: Any) -> bool:
    """Loaders and samplers draw one integer to seed a generator, whose own draws are replayed anyway."""
    return distribution == "random" and not len(shape)


class BadRecording(ValueError):
    pass


def _records(data: Any, offset: int) -> Iterator[tuple[int, int, int]]:
    """The start of each whole record, the end of its JSON and its own end."""
    while offset + _LENGTHS.size <= len(data):
        header_size, data_size = _LENGTHS.unpack_from(data, offset)
        middle = offset + _LENGTHS.size + header_size
        if middle + data_size > len(data):
            return
        yield offset, middle, middle + data_size
        offset = middle + data_size


class Writer:
    """Adds to a recording, or starts one."""

    def __init__(self, path: str, is_buffered: bool = True) -> None:
        self._file = open(path, "ab", buffering=2**18 * is_buffered)  # noqa: SIM115 (open for the whole run)
        self.size = self._file.tell() or self._file.write(MAGIC + b"%d\n" % FORMAT)
        self.flush()  # a spawned worker must find it begun

    def write(self, key: Key, facts: Any, arrays: Sequence[Array] = ()) -> None:
        header = json.dumps([key, facts, [(array.dtype.str, array.size) for array in arrays]]).encode()
        self.size += self._file.write(_LENGTHS.pack(len(header), sum(array.nbytes for array in arrays)) + header)
        for array in arrays:
            self.size += self._file.write(array.tobytes())

    def take_over(self, path: str) -> None:
        """Add a loader worker's records. It may have been killed in the middle of the last one."""
        with open(path, "rb") as file:
            data = file.read()
        for start, _, end in _records(data, data.find(b"\n") + 1):
            self.size += self._file.write(data[start:end])

    def flush(self) -> None:
        self._file.flush()

    def close(self) -> None:
        self._file.close()


class Reader:
    def __init__(self, path: str) -> None:
        with open(path, "rb") as file:
            first = file.readline(100)
            if not first.startswith(MAGIC):
                raise BadRecording("not a paddleport recording")
            formats = {MAGIC + b"%d\n" % number: number for number in range(1, FORMAT + 1)}
            if first not in formats:
                raise BadRecording("recorded by a newer paddleport; upgrade it")
            # Mapped, because forked workers would share a file's position.
            self.format, self._data = formats[first], mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        self._places: dict[Key, tuple[int, int]] = {}
        end, decoder = len(first), json.JSONDecoder()
        try:
            for start, middle, end in _records(self._data, len(first)):  # noqa: B007 (the last end is checked)
                header = start + _LENGTHS.size
                key, _ = decoder.raw_decode(self._data[header : min(middle, header + 10_000)].decode(), 1)
                self._places[tuple(key)] = header, middle
        except (ValueError, TypeError):
            raise BadRecording("the recording is damaged") from None
        if end != len(self._data) or END not in self._places:
            raise BadRecording("the recording is cut short")

    def __contains__(self, key: Key) -> bool:
        return key in self._places

    def read(self, key: Key) -> tuple[Any, list[Array]]:
        header, offset = self._places[key]
        _, facts, layouts = json.loads(self._data[header:offset])
        arrays = []
        for dtype, count in layouts:
            end = offset + count * np.dtype(dtype).itemsize
            arrays.append(np.frombuffer(self._data[offset:end], dtype))
            offset = end
        return facts, arrays

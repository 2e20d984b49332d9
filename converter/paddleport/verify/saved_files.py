"""Comparing the files that both sides saved: checkpoints and arrays by their values, tables by their numbers."""

from __future__ import annotations

import hashlib
import io
import math
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..weights import arrays_in
from .probe import differences, sketches
from .probe.differences import Recorded, sides
from .probe.recording import Array, Reader, Writer
from .probe.tolerance import Bound

_SAMPLE, _LARGEST_KEPT, _MOST_FILES = 2**11, 2**22, 1000
# Every value was held to its own bound when it was computed. Weights also gather the rounding of many steps.
_RELATIVE = 5e-4
_TEXT = (".txt", ".csv", ".tsv", ".json", ".jsonl")
_PICTURES = (".png", ".jpg", ".jpeg", ".bmp", ".tif", ".tiff", ".webp")
_NUMBER = re.compile(r"([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)")
# A library's clock is not replayed, and each framework prints its objects in its own way.
_MOMENT = re.compile(r"(?:\d{2,4}[-/]\d\d(?:[-/]\d\d)?[ T_])?\d\d?:\d\d:\d\d(?:[.,]\d+)?")
_STATE = re.compile(r"\bstate\.\d")
_PRINTED_OBJECT = re.compile(r"[tT]ensor\(|torch|paddle| at 0x", re.IGNORECASE)


class FileComparison(NamedTuple):
    is_compared: bool
    problem: str | None = None


def _digest(file: Path) -> str:
    found = hashlib.sha256()
    with file.open("rb") as opened:
        for block in iter(lambda: opened.read(2**20), b""):
            found.update(block)
    return found.hexdigest()


def _arrays(file: Path) -> dict[str, tuple[str, Array]]:
    """The file's arrays, each with its dtype's name. None for another kind of file, or one that is incomplete."""
    try:
        if file.suffix not in (".npy", ".npz"):
            return arrays_in(file)
        loaded = np.load(file, mmap_mode="r")
        arrays = {"array": loaded} if isinstance(loaded, np.ndarray) else dict(loaded)
        return {name: (str(each.dtype), each) for name, each in arrays.items() if each.dtype.kind in "biufc"}
    except Exception:  # a damaged pickle or archive can fail in any way
        return {}


def record_files(files: dict[str, Path], roots: Sequence[str], writer: Writer) -> None:
    for path, file in list(files.items())[:_MOST_FILES]:
        facts: dict[str, Any] = {"digest": _digest(file), "roots": roots, "arrays": {}}
        sketched: list[Array] = []
        if file.suffix.lower() in (*_TEXT, *_PICTURES):
            sketched += [np.frombuffer(file.read_bytes(), np.uint8)] if file.stat().st_size <= _LARGEST_KEPT else []
        else:
            for name, (dtype, values) in _arrays(file).items():
                facts["arrays"][name] = {"dtype": dtype, "shape": values.shape}
                blocks = sketches.block_means(values) if values.size > _SAMPLE else np.empty(0)
                sketched += [sketches.sample(values, _SAMPLE), blocks]
        writer.write(("file", path), facts, sketched)


def _in_arrays(recorded: dict[str, Recorded], arrays: dict[str, tuple[str, Array]]) -> Iterator[str]:
    for name, expected in recorded.items():
        item = sketches.Snapshot(*arrays[name]) if name in arrays else None
        # A random state is of another kind on Paddle, and a pickled object has other fields.
        if (expected.facts["dtype"] == "uint8" and re.search("rng|random", name, re.I)) or (not item and "·" in name):
            continue
        if not item or (problem := differences.in_form(expected.facts, item)):
            yield f"{name} {problem if item else 'is missing on Paddle'}"
        elif item.values.dtype.kind in "fc":
            relative = max(_RELATIVE, 3 * sketches.epsilon(item.dtype))
            if problem := differences.in_floats(expected, item.values, Bound(relative, 1e-7))[1]:
                yield f"{name} {problem}"
        elif problem := differences.in_integers(expected, item.values)[1]:
            yield f"{name} {problem}"


def _last_digit(number: str) -> float:
    digits, _, exponent = number.lower().partition("e")
    return 10.0 ** min(int(exponent or 0) - len(digits.partition(".")[2]), 300) if "." in digits or exponent else 0.0


def _is_same_number(expected: str, actual: str, excused: Sequence[Sequence[float]]) -> bool:
    def is_near(number: float, text: str, rounding: float) -> bool:
        return math.isclose(number, float(text), rel_tol=_RELATIVE * bool(rounding), abs_tol=1.01 * rounding)

    rounding = max(_last_digit(expected), _last_digit(actual))
    is_excused = any(is_near(a, expected, rounding or 0.5) and is_near(b, actual, rounding or 0.5) for a, b in excused)
    return is_excused or is_near(float(expected), actual, rounding and max(rounding, 1e-7))


def _lines(data: bytes, roots: Sequence[str]) -> list[str]:
    text = data.decode(errors="replace")
    for root in roots:
        text = text.replace(root, "")
    return _MOMENT.sub("", text).splitlines()


def _in_text(expected: list[str], actual: list[str], excused: Sequence[Sequence[float]]) -> FileComparison:
    for number, pair in enumerate(zip(expected, actual), 1):
        if pair[0] != pair[1]:
            wanted, got = map(_NUMBER.split, pair)
            if wanted[::2] != got[::2] and any(map(_PRINTED_OBJECT.search, pair)):
                return FileComparison(False)
            numbers = zip(wanted[1::2], got[1::2])
            if wanted[::2] != got[::2] or not all(a == b or _is_same_number(a, b, excused) for a, b in numbers):
                return FileComparison(True, f"line {number} is {sides(repr(pair[1][:120]), repr(pair[0][:120]))}")
    return FileComparison(
        True, f"its lines number {sides(len(actual), len(expected))}" if len(expected) != len(actual) else None
    )


def _in_picture(expected: bytes, file: Path) -> FileComparison:
    from PIL import Image

    try:
        wanted, got = (np.asarray(Image.open(each).convert("RGBA"), np.int16) for each in (io.BytesIO(expected), file))
    except (OSError, ValueError, Image.DecompressionBombError):
        return FileComparison(False)
    if wanted.shape != got.shape:
        return FileComparison(True, f"its size is {sides(got.shape[1::-1], wanted.shape[1::-1])}")
    distance = float(np.abs(wanted - got).mean())  # rounding tips a few pixels by one level
    return FileComparison(True, f"its pixels differ by {distance:.2g} of 255 on average" if distance > 0.25 else None)


def compare_file(
    reader: Reader, path: str, file: Path, roots: Sequence[str], excused: Sequence[Sequence[float]], is_native: bool
) -> FileComparison:
    """`excused` has pairs of torch's number and Paddle's that are known to be no divergence."""
    if ("file", path) not in reader:
        return FileComparison(False)
    facts, sketched = reader.read(("file", path))
    if facts["digest"] == _digest(file):
        return FileComparison(True)
    if facts["arrays"]:
        pairs = zip(facts["arrays"].items(), sketched[::2], sketched[1::2])
        recorded = {name: Recorded(each, sample, blocks) for (name, each), sample, blocks in pairs}
        arrays = _arrays(file)
        if is_native:  # Paddle's optimizers and schedulers keep their state under keys of their own
            is_state = (each.facts["dtype"] == "number" or _STATE.search(name) for name, each in recorded.items())
            recorded = {
                name: each for (name, each), skip in zip(recorded.items(), is_state) if name in arrays or not skip
            }
        return FileComparison(bool(recorded), next(_in_arrays(recorded, arrays), None))
    if not sketched:
        return FileComparison(False)
    if file.suffix.lower() in _PICTURES:
        return _in_picture(sketched[0].tobytes(), file)
    return _in_text(_lines(sketched[0].tobytes(), facts["roots"]), _lines(file.read_bytes(), roots), excused)

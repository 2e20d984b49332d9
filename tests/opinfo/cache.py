"""Where torch's answers are kept between runs."""

import hashlib
import os
from importlib.metadata import version
from pathlib import Path

from tests.support import CACHE

from .tolerances import INVARIANTS, UNINITIALISED

HERE = Path(__file__).parent


def _digest(text):
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def cache_folder():
    recipe = "".join((HERE / name).read_text() for name in ("calls.py", "record.py", "spelling.py")) + version("torch")
    folder = CACHE / "opinfo" / _digest(recipe)
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def entry_file(folder, name, extent):
    return folder / f"{name}.{extent}.{_digest(f'{name} {INVARIANTS.get(name)} {name in UNINITIALISED}')}"


def store(file, data):
    partial = file.with_name(f"{file.name}.{os.getpid()}")
    partial.write_bytes(data)
    partial.replace(file)

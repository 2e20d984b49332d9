"""`torch.hub`: downloading checkpoints into the folder where torch keeps them, so that both find the same files."""

from __future__ import annotations

import hashlib
import io
import os
import re
import sys
import zipfile
from pathlib import Path
from typing import Any
from urllib.parse import urlparse
from urllib.request import Request, urlopen

from .serialization import load
from .serialization.formats.stored import replacing

__all__ = [
    "HASH_REGEX",
    "_get_torch_home",
    "download_url_to_file",
    "get_dir",
    "load_state_dict_from_url",
    "set_dir",
    "urlopen",
    "urlparse",
]

HASH_REGEX = re.compile(r"-([a-f0-9]*)\.")

_chosen_dir: str | None = None


def _get_torch_home() -> str:
    return os.path.expanduser(os.getenv("TORCH_HOME", os.path.join(os.getenv("XDG_CACHE_HOME", "~/.cache"), "torch")))


def get_dir() -> str:
    return _chosen_dir or os.path.join(_get_torch_home(), "hub")


def set_dir(d: str | os.PathLike[str]) -> None:
    global _chosen_dir
    _chosen_dir = os.path.expanduser(d)


def download_url_to_file(url: str, dst: str, hash_prefix: str | None = None, progress: bool = True) -> None:
    digest, size = hashlib.sha256(), 0
    with (
        urlopen(Request(url, headers={"User-Agent": "paddleport"})) as source,
        replacing(os.path.expanduser(dst)) as file,
    ):
        expected = int(source.headers.get("Content-Length", 0))
        while chunk := source.read(1 << 20):
            size += file.write(chunk)
            digest.update(chunk)
            if progress and expected and sys.stderr.isatty():
                print(f"\r{size / expected:.0%}", end="\n" if size == expected else "", file=sys.stderr)
        if size < expected:
            raise RuntimeError(f"the download of {url} ended after {size} of {expected} bytes")
        if not digest.hexdigest().startswith(hash_prefix or ""):
            raise RuntimeError(f'invalid hash value (expected "{hash_prefix}", got "{digest.hexdigest()}")')


def load_state_dict_from_url(
    url: str,
    model_dir: str | None = None,
    map_location: Any = None,
    progress: bool = True,
    check_hash: bool = False,
    file_name: str | None = None,
    weights_only: bool = True,  # torch defaults to False, which lets a downloaded file run code
) -> Any:
    folder = Path(get_dir(), "checkpoints") if model_dir is None else Path(model_dir)
    folder.mkdir(parents=True, exist_ok=True)
    cached = folder / (file_name or os.path.basename(urlparse(url).path))
    if not cached.exists():
        print(f'Downloading: "{url}" to {cached}')
        found = HASH_REGEX.search(cached.name) if check_hash else None
        download_url_to_file(url, str(cached), found[1] if found else None, progress)
    if zipfile.is_zipfile(cached):
        with zipfile.ZipFile(cached) as archive:
            if len(names := archive.namelist()) == 1:  # a legacy checkpoint, compressed
                return load(io.BytesIO(archive.read(names[0])), map_location, weights_only=weights_only)
    return load(cached, map_location, weights_only=weights_only)

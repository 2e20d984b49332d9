"""`torch.hub`: entry points in a local folder, and checkpoints downloaded to where torch keeps them."""

from __future__ import annotations

import hashlib
import importlib.util
import io
import os
import re
import sys
import zipfile
from pathlib import Path
from typing import Any
from urllib.parse import urlparse
from urllib.request import Request, urlopen

from . import serialization
from ._by_name import module_name
from ._core.errors import refuse
from .serialization.formats.stored import replacing

__all__ = [
    "HASH_REGEX",
    "_get_torch_home",
    "download_url_to_file",
    "get_dir",
    "load",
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


def load(
    repo_or_dir: Any,
    model: str,
    *args: Any,
    source: str = "github",
    # These steer the download, which a local folder does not need.
    trust_repo: Any = "check",
    force_reload: bool = False,
    verbose: bool = True,
    skip_validation: bool = False,
    **kwargs: Any,
) -> Any:
    if source.lower() not in ("github", "local"):
        raise ValueError(f"source is {source!r}, and must be 'github' or 'local'")
    if source.lower() == "github":
        why = f"it would fetch and run torch code; clone {repo_or_dir} into the project, and pass source='local'"
        refuse("torch.hub.load", why)
    sys.path.insert(0, folder := os.fspath(repo_or_dir))
    try:
        spec: Any = importlib.util.spec_from_file_location("hubconf.py", os.path.join(folder, "hubconf.py"))
        spec.loader.exec_module(hubconf := importlib.util.module_from_spec(spec))
        entries = vars(hubconf)
        needed = (module_name(name) for name in entries.get("dependencies", ()))
        if missing := [name for name in needed if not importlib.util.find_spec(name)]:
            raise RuntimeError(f"{folder} needs {', '.join(missing)}, which cannot be imported")
        if not callable(entries.get(model)):
            raise RuntimeError(f"hubconf.py in {folder} has no entry point named {model}")
        return entries[model](*args, **kwargs)
    finally:
        sys.path.remove(folder)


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
                return serialization.load(io.BytesIO(archive.read(names[0])), map_location, weights_only=weights_only)
    return serialization.load(cached, map_location, weights_only=weights_only)

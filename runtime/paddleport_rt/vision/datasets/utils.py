"""`torchvision.datasets.utils`: fetching, checking and unpacking files."""

from __future__ import annotations

import gzip
import hashlib
import os
import shutil
import tarfile
import zipfile
from pathlib import Path
from typing import Any

from ... import hub
from ..._core.errors import refuse
from ...serialization.formats.stored import replacing

__all__ = ["calculate_md5", "check_integrity", "download_and_extract_archive", "download_url", "extract_archive"]


def calculate_md5(fpath: Any, chunk_size: int = 1024 * 1024) -> str:
    digest = hashlib.md5(usedforsecurity=False)
    with open(fpath, "rb") as file:
        while chunk := file.read(chunk_size):
            digest.update(chunk)
    return digest.hexdigest()


def check_integrity(fpath: Any, md5: str | None = None) -> bool:
    return os.path.isfile(fpath) and (md5 is None or calculate_md5(fpath) == md5)


def download_url(url: str, root: Any, filename: str | None = None, md5: str | None = None) -> None:
    path = Path(root, filename or os.path.basename(url)).expanduser()
    if check_integrity(path, md5):
        return
    if "drive.google.com" in url:
        refuse("torchvision.datasets.utils.download_url", f"Google Drive asks for confirmation; save {url} as {path}")
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        hub.download_url_to_file(url, str(path))
    except OSError as error:
        raise RuntimeError(f"{url} could not be fetched ({error}). Download it and save it as {path}") from error
    if not check_integrity(path, md5):
        raise RuntimeError(f"{path}, fetched from {url}, is corrupted: its MD5 is not {md5}")


def extract_archive(from_path: Any, to_path: Any = None, remove_finished: bool = False) -> Any:
    source = Path(from_path)
    target = Path(to_path or source.parent)
    if source.suffix == ".zip":
        with zipfile.ZipFile(source) as zipped:
            zipped.extractall(target)
    elif ".tar" in source.suffixes or source.suffix in (".tgz", ".tbz", ".tbz2"):
        with tarfile.open(source) as archive:
            archive.extractall(target, filter="data")
    elif source.suffix == ".gz":
        target /= source.stem
        with gzip.open(source) as packed, replacing(str(target)) as file:
            shutil.copyfileobj(packed, file)
    else:
        raise RuntimeError(f"{source} is not a zip, tar or gzip archive")
    if remove_finished:
        source.unlink()
    return str(target) if isinstance(from_path, str) else target


def download_and_extract_archive(
    url: str,
    download_root: Any,
    extract_root: Any = None,
    filename: str | None = None,
    md5: str | None = None,
    remove_finished: bool = False,
) -> None:
    download_url(url, download_root, filename, md5)
    extract_archive(Path(download_root, filename or os.path.basename(url)).expanduser(), extract_root, remove_finished)

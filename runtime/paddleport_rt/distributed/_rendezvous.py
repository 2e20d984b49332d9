"""From an `init_method` to a store that every process is connected to."""

from __future__ import annotations

import os
import socket
import time
from datetime import timedelta
from pathlib import Path
from urllib.parse import parse_qsl, urlparse

from .._core.errors import refuse
from ._errors import DistStoreError
from ._store import TCPStore


def _variable(name: str) -> str:
    if not os.environ.get(name):
        raise ValueError(
            f"Error initializing torch.distributed using env:// rendezvous: environment variable {name} expected, "
            "but not set. Start the program with `python -m paddle.distributed.launch`."
        )
    return os.environ[name]


def _through_file(path: Path, rank: int, size: int, timeout: timedelta) -> TCPStore:
    """The file tells the others where the first process listens."""
    if rank == 0:
        store = TCPStore("127.0.0.1", 0, size, True, timeout, wait_for_workers=False)
        path.write_text(f"{socket.gethostname()} {store.port}\n")
        try:
            store.get("paddleport/complete")
        finally:
            path.unlink()
        return store
    deadline = time.monotonic() + timeout.total_seconds()
    while not (path.exists() and (text := path.read_text()).endswith("\n")):
        if time.monotonic() > deadline:
            raise DistStoreError(f"timed out waiting for rank 0 to write {path}")
        time.sleep(0.05)
    machine, port = text.split()
    if machine != socket.gethostname():
        refuse("torch.distributed.init_process_group", "file:// joins the processes of one machine; use tcp://")
    return TCPStore("127.0.0.1", int(port), size, False, timeout)


def rendezvous(init_method: str, rank: int, size: int, timeout: timedelta) -> tuple[TCPStore, int, int]:
    url = urlparse(init_method)
    if url.scheme not in ("env", "tcp", "file"):
        raise RuntimeError(f"No rendezvous handler for {url.scheme}://")
    query = dict(parse_qsl(url.query))

    def setting(name: str, given: int) -> int:
        if given < 0 and name not in query and url.scheme != "env":
            raise ValueError(f"Error initializing torch.distributed using {url.scheme}://: {name} parameter missing")
        return given if given >= 0 else int(query.get(name) or _variable(name.upper()))

    rank, size = setting("rank", rank), setting("world_size", size)
    if not 0 <= rank < size:
        raise ValueError(f"rank {rank} is not in a world of size {size}")
    if url.scheme == "file":
        return _through_file(Path(url.path), rank, size, timeout), rank, size
    host, port = (url.hostname, url.port) if url.scheme == "tcp" else map(_variable, ("MASTER_ADDR", "MASTER_PORT"))
    if not host or port is None:
        raise ValueError("Error initializing torch.distributed using tcp:// rendezvous: host or port number missing")
    return TCPStore(str(host), int(port), size, rank == 0, timeout), rank, size

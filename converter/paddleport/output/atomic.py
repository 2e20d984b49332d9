"""Files appear whole or not at all."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterator


@contextlib.contextmanager
def replacing(target: str) -> Iterator[str]:
    """Yield a temporary path beside the target. If the block succeeds, the file there replaces the target."""
    partial = os.path.join(os.path.dirname(target), f".paddleport-{os.urandom(6).hex()}")
    try:
        yield partial
        os.replace(partial, target)
    except BaseException:
        with contextlib.suppress(OSError):
            os.unlink(partial)
        raise


def write_bytes(target: str, data: bytes, mode: int | None = None) -> None:
    def opener(path: str, flags: int) -> int:
        return os.open(path, flags, 0o666 if mode is None else mode)

    with replacing(target) as partial:
        with open(partial, "xb", opener=opener) as file:
            file.write(data)
        if mode is not None:
            os.chmod(partial, mode)

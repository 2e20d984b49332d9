"""How converted code stops where it cannot give torch's answer."""

from __future__ import annotations

from typing import Any, NoReturn


class UnsupportedError(NotImplementedError):
    """Paddle cannot do here what torch does."""


def refuse(name: str, why: str) -> NoReturn:
    raise UnsupportedError(f"{name}: {why}")


def unsupported(name: str, why: str) -> Any:
    """What a marked use evaluates to."""
    refuse(name, why)

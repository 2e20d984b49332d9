"""`torch.distributed`."""

from __future__ import annotations

__all__ = ["get_rank", "get_world_size", "is_available", "is_initialized"]


def is_available() -> bool:
    return True


def is_initialized() -> bool:
    return False


def get_rank(group: object = None) -> int:
    raise ValueError("Default process group has not been initialized, please make sure to call init_process_group.")


def get_world_size(group: object = None) -> int:
    return get_rank(group)

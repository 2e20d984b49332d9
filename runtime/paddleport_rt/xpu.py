"""`torch.xpu`. Paddle does not run on Intel's GPUs, so a script that asks picks another device."""

__all__ = ["device_count", "empty_cache", "is_available", "manual_seed"]


def is_available() -> bool:
    return False


def device_count() -> int:
    return 0


def manual_seed(seed: int) -> None: ...


def empty_cache() -> None: ...

"""`torch.xpu`. Paddle does not run on Intel's GPUs, so a script that asks picks another device."""

from .mps import device_count, empty_cache, is_available, manual_seed

__all__ = ["device_count", "empty_cache", "is_available", "manual_seed"]

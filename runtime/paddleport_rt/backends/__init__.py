"""`torch.backends`. A switch reads back what was assigned, and one that Paddle has too is passed on to it."""

from .._core.submodules import lazy_submodules

__all__ = ["flags_frozen", "fp32_precision"]
__getattr__ = lazy_submodules(__name__)

fp32_precision = "none"


def flags_frozen() -> bool:
    """Only `disable_global_flags` freezes them, which is marked."""
    return False

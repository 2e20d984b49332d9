"""`torch.backends.mps`."""

from ..mps import is_available

__all__ = ["is_available", "is_built"]

is_built = is_available

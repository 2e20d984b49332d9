"""`torch.distributed`, on Paddle's process groups."""

from .._core.submodules import lazy_submodules
from . import distributed_c10d
from .distributed_c10d import *  # noqa: F403

__all__ = ["distributed_c10d"]
__all__ += distributed_c10d.__all__

__getattr__ = lazy_submodules(__name__)

"""`torchvision.transforms`."""

from ..._core.submodules import lazy_submodules
from . import transforms
from .transforms import *  # noqa: F403

__all__ = [*transforms.__all__]
__getattr__ = lazy_submodules(__name__)

"""`torchvision.transforms`."""

from ..._core.submodules import lazy_submodules
from . import autoaugment, transforms
from .autoaugment import *  # noqa: F403
from .transforms import *  # noqa: F403

__all__ = [*transforms.__all__, *autoaugment.__all__]
__getattr__ = lazy_submodules(__name__)

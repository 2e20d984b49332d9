"""`torchvision.io`."""

from . import image
from .image import *  # noqa: F403

__all__ = [*image.__all__]

"""`torchvision.models.segmentation`."""

from .._api import exported
from . import deeplabv3, fcn, lraspp

globals().update(_NAMES := exported(deeplabv3, fcn, lraspp))
__all__ = list(_NAMES)

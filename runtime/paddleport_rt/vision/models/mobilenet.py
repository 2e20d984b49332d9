"""Both MobileNets in one module."""

from . import mobilenetv2, mobilenetv3
from ._api import exported

globals().update(_NAMES := exported(mobilenetv2, mobilenetv3))
__all__ = list(_NAMES)

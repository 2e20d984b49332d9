"""torch's layers, each family in the module that torch keeps it in."""

from . import container
from .container import *  # noqa: F403
from .module import Module

__all__ = ["Module"]
__all__ += container.__all__

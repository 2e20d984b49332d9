"""`torch.nn`."""

from .._core.submodules import lazy_submodules
from . import modules
from .modules import *  # noqa: F403
from .parallel import DataParallel
from .parameter import Buffer, Parameter, UninitializedBuffer, UninitializedParameter

__all__ = ["Buffer", "DataParallel", "Parameter", "UninitializedBuffer", "UninitializedParameter"]
__all__ += ["functional", "init", "modules", "parallel", "parameter", "utils"]  # noqa: F405
__all__ += modules.__all__

__getattr__ = lazy_submodules(__name__)

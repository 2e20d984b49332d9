"""`torch.utils`: data loading, activation checkpoints and small tools."""

from .._core.submodules import lazy_submodules

__all__: list[str] = []
__getattr__ = lazy_submodules(__name__)

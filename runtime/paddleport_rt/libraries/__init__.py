"""Counterparts of libraries that are built on torch."""

from .._core.submodules import lazy_submodules

__getattr__ = lazy_submodules(__name__)

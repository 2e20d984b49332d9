"""torch's top-level functions and tensor methods, one family to a module."""

import importlib
import pkgutil


def load() -> None:
    """Import every family, which registers its operations."""
    for family in pkgutil.walk_packages(__path__, f"{__name__}."):
        importlib.import_module(family.name)

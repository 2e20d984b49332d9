"""Letting a program write in SRC and OUT without changing either."""

from .trees import Sandbox, scratch_folder

__all__ = ["Sandbox", "scratch_folder"]

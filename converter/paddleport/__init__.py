"""Convert PyTorch source code to PaddlePaddle."""

from .api import check, convert, convert_in_place, diff
from .errors import CannotStart
from .results import FileResult, Finding, Report

__version__ = "0.1.0"
__all__ = ["CannotStart", "FileResult", "Finding", "Report", "check", "convert", "convert_in_place", "diff"]

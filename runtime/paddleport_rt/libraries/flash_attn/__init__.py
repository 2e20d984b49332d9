"""`flash_attn`."""

from . import bert_padding, flash_attn_interface
from .flash_attn_interface import *  # noqa: F403

# The release whose documented behaviour this follows.
__version__ = "2.8.3"
__all__ = ["__version__", "bert_padding", *flash_attn_interface.__all__]

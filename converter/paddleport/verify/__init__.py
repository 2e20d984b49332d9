"""Proving a conversion by running it beside the original."""

from .api import compare, record, verify
from .outcome import Divergence, Place, Verification

__all__ = ["Divergence", "Place", "Verification", "compare", "record", "verify"]

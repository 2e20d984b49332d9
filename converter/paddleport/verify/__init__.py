"""Proving a conversion by running it beside the original."""

from .api import compare, record, verify
from .outcome import Divergence, Place, Traces, Verification

__all__ = ["Divergence", "Place", "Traces", "Verification", "compare", "record", "verify"]

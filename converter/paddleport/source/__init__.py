"""Converting source text: `ast` finds the uses of torch, and small edits replace them."""

from .convert import convert_cells, convert_source
from .project import ModuleContext, ProjectIndex
from .result import MARK, Conversion, UnreadableSource, Use

__all__ = [
    "MARK",
    "Conversion",
    "ModuleContext",
    "ProjectIndex",
    "UnreadableSource",
    "Use",
    "convert_cells",
    "convert_source",
]

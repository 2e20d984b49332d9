"""Native output of a text, given what its variables hold."""

import ast

from paddleport.helpers import helpers_text, helpers_used
from paddleport.source import ModuleContext, convert_source
from paddleport.source.native.learned import keyed_statements, own_nodes
from paddleport.source.project import NativeContext
from paddleport.source.text import SourceText
from paddleport_mappings.native.traits import traits_of


def word(dtype, rank, has_gradient=False):
    return f"T:{dtype}:{rank}{':g' * has_gradient}"


def convert_natively(text, variables=None, named=""):
    """`variables` has a run's words for some names. No line counts as checked, so each rule must hold by itself."""
    facts = {}
    for key, statement in keyed_statements(ast.parse(text), SourceText(text)) if variables else ():
        names = ((str(place), getattr(node, "id", None)) for place, node in enumerate(own_nodes(statement)))
        facts[key] = {"values": {place: variables[name] for place, name in names if name in variables}, "level": 1}
    context = ModuleContext(
        True, left_alone=frozenset({"einops"}), native=NativeContext(traits_of((text + named).encode()), facts)
    )
    return convert_source(text, context)


def self_contained(converted):
    """With the helpers that it uses as a module of its own making, so that it runs from one file."""
    helpers = helpers_text(helpers_used(converted))
    module = "sys.modules.setdefault('paddleport_helpers', type(sys)('paddleport_helpers'))"
    return f"import sys; exec({helpers!r}, vars({module}))\n{converted}"

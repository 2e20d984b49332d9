"""How much of an output is Paddle code, from its text alone."""

import ast
import re
from collections import Counter

_DTYPE = re.compile(r"bool|u?int\d+|b?float\d+|complex\d+")


def _uses(tree):
    """Each read of a name from Paddle or from paddleport counts once, but not in an annotation or for a dtype."""
    sides, passed_over = {}, set()
    for node in ast.walk(tree):
        for alias in node.names if isinstance(node, (ast.Import, ast.ImportFrom)) else ():
            path = f"{getattr(node, 'module', None) or ''}.{alias.name}".strip(".")
            if path.startswith("paddleport") or path.partition(".")[0] == "paddle":
                sides[alias.asname or alias.name.partition(".")[0]] = "ours" if "paddleport" in path else "paddle"
        for annotation in filter(None, (getattr(node, "annotation", None), getattr(node, "returns", None))):
            passed_over.update(ast.walk(annotation))
        if isinstance(node, ast.Attribute) and _DTYPE.fullmatch(node.attr):
            passed_over.add(node.value)
    names = (node for node in ast.walk(tree) if isinstance(node, ast.Name) and node not in passed_over)
    return Counter(sides[name.id] for name in names if name.id in sides)


def measure(output):
    """Uses of `paddle` and of `ours`, and the lines that are `carried` beside the project."""
    counts = Counter()
    for path in output.rglob("*.py"):
        if "paddleport" in str(path.relative_to(output)):
            counts["carried"] += len(path.read_bytes().splitlines())
        else:
            counts += _uses(ast.parse(path.read_bytes()))
    return counts

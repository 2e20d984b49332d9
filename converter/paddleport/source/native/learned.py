"""What a run showed, kept by the text of each statement, so that it outlives edits elsewhere in the file."""

from __future__ import annotations

import ast
import functools
import hashlib
from collections import Counter
from collections.abc import Iterator
from typing import TypedDict

from paddleport_mappings import kinds
from paddleport_mappings.rows import Argument

from ..text import SourceText

# How far `verify` has pushed a statement back: to the rules that need no run, or to the runtime.
TRUSTED, CAUTIOUS, EXACT = 0, 1, 2

_KINDS = {
    **dict.fromkeys(("int", "bool"), kinds.INT),
    **dict.fromkeys(("float", "complex"), kinds.FLOAT),
    **dict.fromkeys(("ndarray", "numpy", "path"), kinds.FOREIGN),
    "str": kinds.STRING,
    "None": kinds.NONE,
    "dtype": kinds.DTYPE,
}
_BLOCKS = ("body", "handlers", "cases", "orelse", "finalbody")


class Statement(TypedDict, total=False):
    # By the place of each expression: words such as `T:float32:2:g` or `list/int`. `probe/learner.py` writes them.
    values: dict[str, str]
    # What the layer or the loader that an expression made was called with, or gave.
    inputs: dict[str, str]
    # "written": memory that it made a view of was written to. "rewritten": so, while autograd recorded.
    # "shared": another name can see the tensor that it updates. "broadcasts": it copies from another shape.
    flags: list[str]
    level: int
    # The difference for which the level was raised.
    found: str


FileFacts = dict[str, Statement]


def keyed_statements(tree: ast.Module, text: SourceText) -> Iterator[tuple[str, ast.stmt]]:
    """The key is a digest of the statement's first lines and of the definitions around it."""
    seen: Counter[str] = Counter()
    pending: list[tuple[ast.AST, str]] = [(each, "") for each in reversed(tree.body)]
    while pending:
        node, scope = pending.pop()
        inner = [child for name in _BLOCKS for child in getattr(node, name, ())]
        if isinstance(node, ast.stmt):
            ends = (text.end(each) for each in ast.iter_child_nodes(node) if isinstance(each, ast.expr))
            end = max(ends, default=text.start(node)) if inner else text.end(node)
            header = b"\n".join(text.data[text.start(node) : end].splitlines())
            key = hashlib.sha256(scope.encode() + b" " + header).hexdigest()[:12]
            seen[key] += 1
            yield f"{key}.{seen[key]}", node
        if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
            scope = f"{scope}.{node.name}"
        pending += [(child, scope) for child in reversed(inner)]


def own_nodes(statement: ast.stmt) -> Iterator[ast.expr]:
    """Its expressions at any depth, in a fixed order, without those of the statements inside it."""
    pending = [each for each in ast.iter_child_nodes(statement) if isinstance(each, (ast.expr, ast.withitem))]
    for node in pending:
        pending += ast.iter_child_nodes(node)  # type: ignore[arg-type]
        if isinstance(node, ast.expr):
            yield node


def _kind_of_word(word: str) -> int:
    if word.startswith("T:"):
        dtype = word.split(":")[1]
        is_floating = "float" in dtype or "complex" in dtype
        return kinds.FLOAT_TENSOR if is_floating else kinds.BOOL_TENSOR if dtype == "bool" else kinds.OTHER_TENSOR
    return _KINDS.get(word, kinds.OBJECT)


@functools.cache
def parse_value(words: str) -> Argument:
    paths = [word.split("/") for word in words.split()]
    kind = 0
    for path in paths:
        kind |= 0 if path[1:] else _kind_of_word(path[0])
    if items := {"/".join(path[1:]) for path in paths if path[1:]}:
        found = {_kind_of_word(item) if "/" not in item else kinds.OBJECT for item in items if item}
        is_of_tensors = found and all(each & kinds.TENSOR for each in found)
        kind |= kinds.SIZES if found == {kinds.INT} else kinds.TENSORS if is_of_tensors else kinds.SEQUENCE
    tensors = [(path[-1].split(":"), len(path)) for path in paths if path[-1].startswith("T:")]
    return Argument(
        kind,
        dtypes=frozenset(fields[1] for fields, _ in tensors),
        ranks=frozenset(int(fields[2]) for fields, depth in tensors if depth == 1),
        has_gradient=any(fields[3:] for fields, _ in tensors),
        sorts=frozenset(part.partition(":")[0] for path in paths for part in path if part),
    )

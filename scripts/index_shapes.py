"""Write the transformer's answers for the commonest skeletons, so that a small job need not load libcst."""

from __future__ import annotations

import itertools
import json
import sys
from collections.abc import Iterator
from pathlib import Path

from paddleport.source.shapes import COMMON_SHAPES, FUNCTION, METHOD, generalized, key_of, transformed
from paddleport.source.skeleton import Reshape

OPERANDS = ("_", "(_)", "(\n_\n)")
SPACES = ("", "\n", "  #\n", " \\\n")
SYMBOLS = ("+", "-", "*", "/", "//", "**", "==", "!=")


def method_calls() -> Iterator[str]:
    for receiver, space, call in itertools.product(OPERANDS, SPACES, ("", "()", "(_)", "(\n_)", "(  #\n_)")):
        yield f"{receiver}{space}.{METHOD}{call}"


def operations() -> Iterator[str]:
    spaces = (("", ""), (" ", " "), ("\n", " "), (" ", "\n"))
    for left, symbol, (before, after), right in itertools.product(OPERANDS, SYMBOLS, spaces, OPERANDS):
        yield f"{left}{before}{symbol}{after}{right}"


if __name__ == "__main__":
    skeletons = [(each, Reshape(FUNCTION)) for each in (*method_calls(), *operations())]
    shapes = ((generalized(tuple(skeleton.split("_")))[0], reshape) for skeleton, reshape in skeletons)
    table = {key_of(*shape): "_".join(transformed(*shape)) for shape in shapes}
    folder = Path(sys.argv[1]) if sys.argv[1:] else COMMON_SHAPES.parent
    (folder / COMMON_SHAPES.name).write_text(json.dumps(table, indent=0) + "\n", encoding="utf-8")

"""Write the transformer's answers for the commonest skeletons, so that a small job need not load libcst."""

from __future__ import annotations

import itertools
import json
import sys
from collections.abc import Iterator
from pathlib import Path

from paddleport.source.shapes import COMMON_SHAPES, FUNCTION, METHOD, Reshape, key_of, transformed

OPERANDS = ("_", "(_)")


def argument_lists() -> Iterator[list[str]]:
    for count, starred, keywords, equals in itertools.product(range(6), range(2), range(4), ("=", " = ")):
        yield ["_"] * count + ["*_"] * starred + [f"_{equals}_"] * keywords


def skeletons() -> Iterator[tuple[str, Reshape]]:
    for receiver in OPERANDS:
        yield f"{receiver}.{METHOD}", Reshape(FUNCTION)
        for arguments, comma in itertools.product(argument_lists(), (", ", ",")):
            if len(arguments) <= (6 if comma == ", " else 3):
                yield f"{receiver}.{METHOD}({comma.join(arguments)})", Reshape(FUNCTION)
    for arguments in argument_lists():
        if arguments[:2] == ["_", "_"] and "*_" not in arguments:
            yield f"_({', '.join(arguments)})", Reshape(packs_sizes=True)
    for left, symbol, space, right in itertools.product(OPERANDS, "+ - * / // **".split(), (" ", ""), OPERANDS):  # noqa: SIM905
        yield space.join((left, symbol, right)), Reshape(FUNCTION)


if __name__ == "__main__":
    shapes = ((tuple(skeleton.split("_")), reshape) for skeleton, reshape in skeletons())
    table = {key_of(*shape): "_".join(transformed(*shape)) for shape in shapes}
    folder = Path(sys.argv[1]) if sys.argv[1:] else COMMON_SHAPES.parent
    (folder / COMMON_SHAPES.name).write_text(json.dumps(table, indent=0) + "\n", encoding="utf-8")

"""Reshaping calls with libcst.

A call is reduced to its skeleton: the text between its operands, with their places held by a name. Each distinct
skeleton is transformed once. Operands keep their order, so the new skeleton gives an edit for each gap between them,
and nested calls never meet.
"""

from __future__ import annotations

import ast
import functools
from typing import NamedTuple

from .text import Edit, SourceText

OPERAND = "_paddleport_operand_"


class Reshape(NamedTuple):
    # What to call, with the receiver as its first argument; "" leaves the callee as it is.
    function: str = ""
    keywords: tuple[tuple[str, str], ...] = ()
    packs_sizes: bool = False
    bracket_receiver: bool = False


@functools.lru_cache(maxsize=4096)
def _new_gaps(gaps: tuple[str, ...], reshape: Reshape) -> list[str]:
    from .transformers import transform  # libcst takes longer to import than most files take to convert

    return transform(OPERAND.join(gaps), reshape).split(OPERAND)


def _apply(text: SourceText, node: ast.expr, operands: list[ast.expr], reshape: Reshape, bare: bool = False) -> None:
    edges = [text.start(node), *(at for each in operands for at in (text.start(each), text.end(each))), text.end(node)]
    spans = list(zip(edges[::2], edges[1::2]))
    gaps = [text.between(*span) for span in spans]
    if bare:  # a lone generator shares the call's brackets, and needs its own once it has company
        gaps[-2:] = gaps[-2] + "(", ")"
    size = edges[-1] - edges[0]
    changes = enumerate(zip(spans, _new_gaps(tuple(gaps), reshape), strict=True))
    text.replace_all([Edit(*span, size if index else -size, new) for index, (span, new) in changes])


def reshape_call(text: SourceText, call: ast.Call, first: ast.expr, reshape: Reshape) -> None:
    """`first` is the receiver where the reshape moves it, and otherwise the whole callee."""
    values = [each.value if isinstance(each, ast.Starred) else each for each in call.args]
    values = sorted([*values, *(each.value for each in call.keywords)], key=text.start)
    bare = bool(values) and text.end(values[-1]) == text.end(call)
    reshape = reshape._replace(bracket_receiver=isinstance(first, (ast.Yield, ast.YieldFrom)))
    _apply(text, call, [first, *values], reshape, bare)


def attribute_to_call(text: SourceText, node: ast.Attribute, function: str) -> None:
    bracket = isinstance(node.value, (ast.Yield, ast.YieldFrom))
    _apply(text, node, [node.value], Reshape(function, bracket_receiver=bracket))


def operator_to_call(text: SourceText, node: ast.expr, left: ast.expr, right: ast.expr, function: str) -> None:
    _apply(text, node, [left, right], Reshape(function))

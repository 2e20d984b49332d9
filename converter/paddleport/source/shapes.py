"""Reshaping calls with libcst.

A call is reduced to its skeleton: the text between its operands, with their places held by a name. Each distinct
skeleton is transformed once. Operands keep their order, so the new skeleton gives an edit for each gap between them,
and nested calls never meet. The answers for the commonest skeletons are stored, by scripts/index_shapes.py.
"""

from __future__ import annotations

import ast
import functools
import json
import re
from pathlib import Path
from typing import NamedTuple

from paddleport_mappings.index import GENERATED

from .text import Edit, SourceText

OPERAND = "_paddleport_operand_"
# These stand for any name, so that calls of the same shape share a skeleton.
FUNCTION, METHOD = "function", "method"
COMMON_SHAPES = Path(GENERATED, "shapes.json")
_MEMBER = re.compile(r"^(\)?\.)\w+")

Span = tuple[int, int]


class Reshape(NamedTuple):
    # What to call, with the receiver as its first argument; "" leaves the callee as it is.
    function: str = ""
    keywords: tuple[tuple[str, str], ...] = ()
    packs_sizes: bool = False
    bracket_receiver: bool = False


def key_of(gaps: tuple[str, ...], reshape: Reshape) -> str:
    """The skeleton on one line, then what is asked beyond moving the receiver."""
    asked = (name for name, value in reshape._asdict().items() if value)
    return f"{'_'.join(gaps)} : {' '.join(asked)}"


@functools.cache
def _common_shapes() -> dict[str, str]:
    return dict(json.loads(COMMON_SHAPES.read_bytes()))


def transformed(gaps: tuple[str, ...], reshape: Reshape) -> list[str]:
    from .transformers import transform  # libcst takes longer to import than most files take to convert

    return transform(OPERAND.join(gaps), reshape).split(OPERAND)


@functools.lru_cache(maxsize=4096)
def _new_gaps(gaps: tuple[str, ...], reshape: Reshape) -> list[str]:
    stored = _common_shapes().get(key_of(gaps, reshape))
    return stored.split("_") if stored else transformed(gaps, reshape)


def _apply(text: SourceText, node: ast.expr, operands: list[Span], reshape: Reshape, bare: bool = False) -> None:
    edges = [text.start(node), *(at for each in operands for at in each), text.end(node)]
    spans = list(zip(edges[::2], edges[1::2]))
    gaps = [text.between(*span) for span in spans]
    if bare:  # a lone generator shares the call's brackets, and needs its own once it has company
        gaps[-2:] = gaps[-2] + "(", ")"
    size = edges[-1] - edges[0]
    gaps[1] = _MEMBER.sub(rf"\1{METHOD}", gaps[1])
    first, *rest = _new_gaps(tuple(gaps), reshape._replace(function=reshape.function and FUNCTION))
    changes = enumerate(
        zip(spans, [first.replace(FUNCTION, reshape.function, bool(reshape.function)), *rest], strict=True)
    )
    text.replace_all([Edit(*span, size if index else -size, new) for index, (span, new) in changes])


def _spans(text: SourceText, *nodes: ast.expr) -> list[Span]:
    return [(text.start(node), text.end(node)) for node in nodes]


def reshape_call(text: SourceText, call: ast.Call, first: ast.expr, reshape: Reshape) -> None:
    """`first` is the receiver where the reshape moves it, and otherwise the whole callee."""
    values = [each.value if isinstance(each, ast.Starred) else each for each in call.args]
    values = sorted([*values, *(each.value for each in call.keywords)], key=text.start)
    bare = bool(values) and text.end(values[-1]) == text.end(call)
    reshape = reshape._replace(bracket_receiver=isinstance(first, (ast.Yield, ast.YieldFrom)))
    # A keyword that keeps its name is one more operand.
    kept = [(text.start(each), each.arg) for each in call.keywords if each.arg and not reshape.keywords]
    names = [(at, at + len(name)) for at, name in kept if text.data.startswith(name.encode("ascii", "replace"), at)]
    _apply(text, call, sorted([*_spans(text, first, *values), *names]), reshape, bare)


def attribute_to_call(text: SourceText, node: ast.Attribute, function: str) -> None:
    bracket = isinstance(node.value, (ast.Yield, ast.YieldFrom))
    _apply(text, node, _spans(text, node.value), Reshape(function, bracket_receiver=bracket))


def operator_to_call(text: SourceText, node: ast.expr, left: ast.expr, right: ast.expr, function: str) -> None:
    _apply(text, node, _spans(text, left, right), Reshape(function))

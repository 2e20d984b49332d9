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

from paddleport_mappings.index import GENERATED

from .skeleton import OPERAND, Reshape
from .text import Edit, SourceText

# These stand for any name, so that calls of the same shape share a skeleton.
FUNCTION, METHOD = "function", "method"
COMMON_SHAPES = Path(GENERATED, "shapes.json")
_MEMBER = re.compile(r"\.\w+")
_LAYOUT = re.compile(r"#[^\r\n]*|(?:\r\n?|\n)[ \t\f]*")
# From the end of a callee to its first argument.
_OPENING = re.compile(rb"(?:[\s)\\]|#[^\r\n]*[\r\n])*\((?:[\s\\]|#[^\r\n]*)*")

Span = tuple[int, int]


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


def generalized(gaps: tuple[str, ...]) -> tuple[tuple[str, ...], dict[str, str]]:
    """The gaps with a stand-in for each comment, indentation and method's name; and what the first two stand for."""
    originals: dict[str, str] = {}

    def stand_in(found: re.Match[str]) -> str:
        count = len(originals) + 1
        originals[text := f"#{count}" if found[0][0] == "#" else "\n" + " " * count] = found[0]
        return text

    return tuple(_MEMBER.sub(f".{METHOD}", _LAYOUT.sub(stand_in, gap)) for gap in gaps), originals


@functools.lru_cache(maxsize=4096)
def _new_gaps(gaps: tuple[str, ...], reshape: Reshape) -> list[str]:
    general, originals = generalized(gaps)
    stored = _common_shapes().get(key_of(general, reshape))
    new = stored.split("_") if stored else transformed(general, reshape)
    return [_LAYOUT.sub(lambda found: originals[found[0]], gap) for gap in new] if originals else new


def new_gaps(gaps: tuple[str, ...], reshape: Reshape) -> list[str]:
    first, *rest = _new_gaps(gaps, reshape._replace(function=reshape.function and FUNCTION))
    return [first.replace(FUNCTION, reshape.function, bool(reshape.function)), *rest]


def _apply(text: SourceText, node: ast.expr, operands: list[Span], reshape: Reshape, bare: bool = False) -> None:
    edges = [text.start(node), *(at for each in operands for at in each), text.end(node)]
    spans = list(zip(edges[::2], edges[1::2]))
    gaps = [text.between(*span) for span in spans]
    if bare:  # in `f(x for x in y)` the generator needs its own brackets once there is a second argument
        gaps[-2:] = gaps[-2] + "(", ")"
    size = edges[-1] - edges[0]
    changes = enumerate(zip(spans, new_gaps(tuple(gaps), reshape), strict=True))
    text.replace_all([Edit(*span, size if index else -size, new) for index, (span, new) in changes])


def _spans(text: SourceText, *nodes: ast.expr) -> list[Span]:
    return [(text.start(node), text.end(node)) for node in nodes]


def _moving_receiver(member: ast.Attribute, function: str) -> Reshape:
    return Reshape(function, bracket_receiver=isinstance(member.value, (ast.Yield, ast.YieldFrom)))


def method_to_call(text: SourceText, call: ast.Call, member: ast.Attribute, function: str) -> None:
    """`x.name(...)` becomes `function(x, ...)`. The arguments do not change, so together they are one operand."""
    operands, end = _spans(text, member.value), text.end(call)
    bare = bool(call.args) and text.end(call.args[0]) == end
    if bare:
        operands += _spans(text, *call.args)
    elif (call.args or call.keywords) and (opening := _OPENING.match(text.data, text.end(member))):
        operands.append((opening.end(), end - 1))
    _apply(text, call, operands, _moving_receiver(member, function), bare)


def attribute_to_call(text: SourceText, node: ast.Attribute, function: str) -> None:
    _apply(text, node, _spans(text, node.value), _moving_receiver(node, function))


def operator_to_call(text: SourceText, node: ast.expr, left: ast.expr, right: ast.expr, function: str) -> None:
    _apply(text, node, _spans(text, left, right), Reshape(function))

"""The libcst transformer that rewrites one skeleton."""

from __future__ import annotations

from typing import Any

import libcst as cst

from .skeleton import OPERAND, Reshape

_TIGHT = cst.SimpleWhitespace("")
_SPACE = cst.SimpleWhitespace(" ")


def _unbracketed(node: cst.BaseExpression) -> cst.BaseExpression:
    """Brackets that only set precedence are not needed around an argument; those that hold lines are kept."""
    inside = [*(each.whitespace_after for each in node.lpar), *(each.whitespace_before for each in node.rpar)]
    return node if any(map(_breaks_line, inside)) else node.with_changes(lpar=(), rpar=())


def _breaks_line(space: cst.BaseParenthesizableWhitespace) -> bool:
    return isinstance(space, cst.ParenthesizedWhitespace)


def _has_comment(space: cst.BaseParenthesizableWhitespace) -> bool:
    if not isinstance(space, cst.ParenthesizedWhitespace):
        return False
    return bool(space.first_line.comment) or any(line.comment for line in space.empty_lines)


def _rearranged(call: cst.Call, places: tuple[int | None, ...]) -> list[cst.Arg]:
    """Each new argument is followed by what followed the old one, and the last by what closed the call."""
    commas = [each.comma for each in call.args[:-1]]
    opening = call.whitespace_before_args
    layouts = [each.whitespace_after for each in commas[-1:] if isinstance(each, cst.Comma)] or [opening]
    space = layouts[0] if _breaks_line(layouts[0]) else _SPACE
    if isinstance(space, cst.ParenthesizedWhitespace):
        space = cst.ParenthesizedWhitespace(indent=space.indent, last_line=space.last_line)
    unused, operand = dict(enumerate(commas)), cst.Name(OPERAND)
    # The first of several that come from one argument takes a plain comma, so that a comment stays behind them all.
    taken = [unused.pop(place, None) if place is not None else None for place in reversed(places[:-1])][::-1]
    arguments = [cst.Arg(operand, comma=comma or cst.Comma(whitespace_after=space)) for comma in taken]
    closing = call.args[-1] if call.args else cst.Arg(operand)
    return [*arguments, closing.with_changes(value=operand)] if places else []


class _Reshaper(cst.CSTTransformer):
    def __init__(self, reshape: Reshape) -> None:
        self._reshape = reshape

    def _receiver(self, node: cst.BaseExpression) -> cst.Arg:
        return cst.Arg(node if self._reshape.bracket_receiver else _unbracketed(node))

    def _as_call(self, node: cst.Attribute) -> cst.Call:
        space = node.dot.whitespace_before
        receiver = self._receiver(node.value).with_changes(
            whitespace_after_arg=space if _has_comment(space) else _TIGHT
        )
        return cst.Call(cst.parse_expression(self._reshape.function), [receiver], lpar=node.lpar, rpar=node.rpar)

    def visit_Call(self, node: cst.Call) -> bool:
        return False

    def leave_Attribute(self, original_node: cst.Attribute, updated_node: cst.Attribute) -> cst.BaseExpression:
        return self._as_call(updated_node)

    def _operator_as_call(self, node: cst.BinaryOperation | cst.Comparison, operator: Any, right: Any) -> cst.Call:
        spaces = operator.whitespace_before, operator.whitespace_after
        comma = cst.Comma(whitespace_after=next(filter(_breaks_line, spaces), _SPACE))
        operands = [cst.Arg(_unbracketed(node.left), comma=comma), cst.Arg(_unbracketed(right))]
        return cst.Call(cst.parse_expression(self._reshape.function), operands, lpar=node.lpar, rpar=node.rpar)

    def leave_BinaryOperation(
        self, original_node: cst.BinaryOperation, updated_node: cst.BinaryOperation
    ) -> cst.BaseExpression:
        return self._operator_as_call(updated_node, updated_node.operator, updated_node.right)

    def leave_Comparison(self, original_node: cst.Comparison, updated_node: cst.Comparison) -> cst.BaseExpression:
        (only,) = updated_node.comparisons
        return self._operator_as_call(updated_node, only.operator, only.comparator)

    def leave_Call(self, original_node: cst.Call, updated_node: cst.Call) -> cst.BaseExpression:
        arguments = list(updated_node.args)
        if self._reshape.rearranges:
            arguments = _rearranged(updated_node, self._reshape.places)
        method = updated_node.func
        if not self._reshape.function or not isinstance(method, cst.Attribute):
            opening = updated_node.whitespace_before_args if arguments else _TIGHT
            return updated_node.with_changes(args=arguments, whitespace_before_args=opening)
        call = self._as_call(method)
        receiver, opening = call.args[0], updated_node.whitespace_before_args
        if not arguments:
            opening = _TIGHT
        else:
            # Arguments that start on a line of their own get the receiver above them, at the same indent.
            after = method.dot.whitespace_before if _breaks_line(method.dot.whitespace_before) else opening
            if isinstance(opening, cst.ParenthesizedWhitespace) and after is opening:
                after = cst.ParenthesizedWhitespace(indent=opening.indent, last_line=opening.last_line)
            comma = cst.Comma(whitespace_after=after if _breaks_line(after) else _SPACE)
            receiver = receiver.with_changes(comma=comma, whitespace_after_arg=_TIGHT)
        return updated_node.with_changes(func=call.func, args=[receiver, *arguments], whitespace_before_args=opening)


def transform(skeleton: str, reshape: Reshape) -> str:
    # The brackets let a skeleton span lines, as it did where it stood.
    return cst.parse_module(f"({skeleton})").visit(_Reshaper(reshape)).code[1:-1]

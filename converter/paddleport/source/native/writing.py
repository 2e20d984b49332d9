"""Planning the text that a rule gives a call, and making the edits.

An argument that can have no effect is copied as text, so it may move, repeat or go. Every other stays where it is, and
the text around it changes. So each is still evaluated once, in its order, and the edits inside it still apply.
"""

from __future__ import annotations

import ast
from collections.abc import Callable, Mapping
from typing import NamedTuple

from paddleport_mappings.native.rules import FIELD, Form, Parameter
from paddleport_mappings.rows import Argument

from ..job import Job
from ..shapes import Span, new_gaps
from ..skeleton import Reshape
from ..text import Edit

# New text, and stretches of the old.
Parts = list[str | Span]
Arguments = Mapping[str, Argument]
Spell = Callable[[str], str]

_ATOMS = (ast.Name, ast.Attribute, ast.Subscript, ast.Call, ast.List, ast.Dict, ast.Set, ast.ListComp, ast.JoinedStr)
_NEED_BRACKETS = (ast.NamedExpr, ast.Yield, ast.YieldFrom)
_TAKE_ANY_EXPRESSION = (ast.stmt, ast.keyword, ast.List, ast.Tuple, ast.Dict, ast.Lambda, ast.ListComp, ast.withitem)


class Entry(NamedTuple):
    """One argument of the new call."""

    keyword: str
    parts: Parts
    # The place of the old argument whose layout it takes.
    place: int | None


class _Old(NamedTuple):
    span: Span
    keyword: str


def _is_movable(job: Job, node: ast.expr) -> bool:
    if isinstance(node, (ast.Tuple, ast.List)):
        return all(_is_movable(job, each) for each in node.elts)
    if isinstance(node, ast.UnaryOp):
        return isinstance(node.operand, ast.Constant)
    return isinstance(node, (ast.Constant, ast.Name)) and node not in job.claimed


def is_plain(job: Job, node: ast.expr) -> bool:
    """Whether evaluating it twice, or not at all, changes nothing."""
    while isinstance(node, ast.Attribute):
        node = node.value
    return isinstance(node, ast.Name) or _is_movable(job, node)


def bracketed(job: Job, node: ast.expr, as_operand: bool) -> tuple[str, str]:
    """The brackets that an expression needs beside an operator or before a dot, or else as an argument."""
    is_atom = isinstance(node, _ATOMS) or (isinstance(node, ast.Constant) and as_operand)
    is_needed = isinstance(node, _NEED_BRACKETS) or (as_operand and (not is_atom or node.lineno != node.end_lineno))
    return ("(", ")") if is_needed else ("", "")


def _filled(job: Job, template: str, arguments: Arguments, used: set[ast.AST], spell: Spell) -> Parts | None:
    parts: Parts = []
    pieces = FIELD.split(template)
    for before, name, index, after in zip(pieces[::3], pieces[1::3], pieces[2::3], pieces[3::3]):
        node, item = arguments[name].node, f"[{index}]" * bool(index)
        if index and len(elements := getattr(node, "elts", ())) == 2:
            node, item = elements[int(index)], ""
        is_argument = before.endswith(("(", "[", ", ")) or not before
        opening, closing = bracketed(job, node, bool(item) or not (is_argument and after[:1] in ("", ",", ")", "]")))
        if _is_movable(job, node) or (is_plain(job, node) and node not in job.claimed and (index or node in used)):
            kept: str | Span = job.text.of(node)
        elif node in used or item:
            return None
        else:
            kept = job.text.start(node), job.text.end(node)
        used.add(node)
        parts += [spell(before) + opening, kept, closing + item]
    return [*parts, spell(pieces[-1])]


def _is_in_order(parts: Parts) -> bool:
    spans = [each for each in parts if isinstance(each, tuple)]
    return spans == sorted(spans)


def apply(job: Job, node: ast.expr, parts: Parts) -> None:
    start, end = job.text.start(node), job.text.end(node)
    edits: list[Edit] = []
    at, new = start, ""
    for part in (*parts, (end, end)):
        if isinstance(part, str):
            new += part
        else:
            edits.append(Edit(at, part[0], (end - start) * (1 if edits else -1), new))
            at, new = part[1], ""
    job.text.replace_all(edits)


def expression(job: Job, call: ast.Call, template: str, arguments: Arguments, spell: Spell) -> Parts | None:
    if {name for name, _ in FIELD.findall(template)} != arguments.keys() - {"rounding_mode"}:
        return None
    parts, parent = _filled(job, template, arguments, set(), spell), job.parents[call]
    if parts is None or not _is_in_order(parts):
        return None
    stands_alone = isinstance(parent, _TAKE_ANY_EXPRESSION) or call in getattr(parent, "args", ())
    stands_alone = stands_alone or call is getattr(parent, "slice", None) or call in job.moved_receivers
    return parts if stands_alone or " " not in template else ["(", *parts, ")"]


class CallPlan:
    """The arguments of a call, as a rule's form wants them."""

    def __init__(self, job: Job, call: ast.Call, arguments: Arguments, receiver: ast.expr | None, spell: Spell) -> None:
        self._job, self._call, self._arguments, self._receiver, self._spell = job, call, arguments, receiver, spell
        text = job.text
        packed = next((each.items for each in arguments.values() if each.spread), None) or ()
        self._packed = (text.start(packed[0].node), text.end(packed[-1].node)) if packed else None
        old = [_Old((text.start(each), text.end(each)), "") for each in call.args[: len(call.args) - len(packed)]]
        old += [_Old(self._packed, "")] if self._packed else []
        old += [_Old((text.start(each), text.end(each)), each.arg or "**") for each in call.keywords]
        self._old = sorted(old)
        self.entries: list[Entry] = []
        self.dropped: list[ast.expr] = []

    def _place(self, name: str) -> int:
        argument = self._arguments[name]
        start = self._packed[0] if argument.spread and self._packed else self._job.text.start(argument.node)
        return max((place for place, old in enumerate(self._old) if old.span[0] <= start), default=-1)

    def _entry(self, parameter: Parameter, used: set[ast.AST]) -> Entry | None:
        sources = parameter.sources
        if not sources or not self._arguments.keys() >= set(sources):
            return Entry(parameter.keyword, [self._spell(parameter.default or parameter.template)], None)
        if self._arguments[sources[0]].spread:
            parts: Parts | None = ["[", self._packed, "]"] if self._packed and parameter.is_size else None
        else:
            parts = _filled(self._job, parameter.template, self._arguments, used, self._spell)
        return parts and Entry(parameter.keyword, parts, self._place(sources[0]))  # type: ignore[return-value]

    def plan(self, form: Form) -> bool:
        arguments, mentioned = self._arguments, {name for each in form.parameters for name in each.sources}
        own = {"input"} if self._receiver else set()
        self.dropped = [arguments[name].node for name in form.dropped & arguments.keys()]
        if arguments.keys() - mentioned - form.dropped - own or not all(is_plain(self._job, n) for n in self.dropped):
            return False
        parameters = [each for each in form.parameters if not own.intersection(each.sources)]
        is_kept = [not each.sources or each.default or each.sources[0] in arguments for each in parameters]
        used: set[ast.AST] = set()
        # A parameter that only repeats another comes last, so that the first use is the one that stays in place.
        kept = [each for each, keep in zip(parameters, is_kept) if keep]
        made = {each: self._entry(each, used) for each in sorted(kept, key=lambda each: len(each.sources) > 1)}
        entries = [entry for each in kept if (entry := made[each])]
        if len(entries) < len(kept):
            return False
        leading = 0
        for parameter, keep, entry in zip(parameters, is_kept, entries):
            if not keep or parameter.by_keyword or entry.place is None or self._old[entry.place].keyword:
                break
            leading += 1
        for count in range(leading, -1, -1):
            rest = sorted(entries[count:], key=lambda each: len(self._old) if each.place is None else each.place)
            self.entries = [*(each._replace(keyword="") for each in entries[:count]), *rest]
            if _is_in_order([part for each in self.entries for part in each.parts]):
                return True
        return False

    @property
    def only_renames(self) -> bool:
        """Whether each argument keeps its place and its text, though perhaps not its keyword."""
        is_whole = all(sum(map(bool, each.parts)) == 1 for each in self.entries)
        return is_whole and [each.place for each in self.entries] == [*range(len(self._old))]

    @property
    def changes_arguments(self) -> bool:
        return not self.only_renames or any(old.keyword != new.keyword for old, new in zip(self._old, self.entries))

    def write(self, function: str = "") -> None:
        """With `function`, a method's receiver becomes its first argument."""
        text, call = self._job.text, self._call
        first = self._receiver if function and self._receiver else call.func
        spans = [(text.start(first), text.end(first)), *(each.span for each in self._old)]
        edges = [text.start(call), *(at for span in spans for at in span), text.end(call)]
        gaps = tuple(text.between(*span) for span in zip(edges[::2], edges[1::2]))
        places = tuple(each.place for each in self.entries)
        reshape = Reshape(function, bracket_receiver=isinstance(first, _NEED_BRACKETS), rearranges=True, places=places)
        opening, *others = new_gaps(gaps, reshape)
        parts: Parts = [opening, spans[0], others[0]]
        for entry, gap in zip(self.entries, others[1:], strict=True):
            parts += [f"{entry.keyword}=" if entry.keyword else "", *entry.parts, gap]
        apply(self._job, call, parts)

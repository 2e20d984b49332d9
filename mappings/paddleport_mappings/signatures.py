"""torch's signatures, overloads included, and binding a call to them."""

from __future__ import annotations

import functools
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from .index import SIGNATURES
from .kinds import LETTERS, SIZES, UNKNOWN
from .rows import Argument

_NUMPY_KEYWORDS = {"axis": "dim", "keepdims": "keepdim", "x": "input", "a": "input", "x1": "input", "x2": "other"}


class Signature(NamedTuple):
    accepts: dict[str, int]
    positional: tuple[str, ...]
    required: frozenset[str]
    rest: str  # the name of `*rest`, if there is one
    any_keyword: bool
    returns: int


class Binding(NamedTuple):
    arguments: dict[str, Argument]
    # False where `*args` or `**kwargs` hides which parameters are passed.
    complete: bool


def _kind(letters: str) -> int:
    return functools.reduce(int.__or__, map(LETTERS.__getitem__, letters))


def _parse(text: str) -> Signature:
    """`input:T dim:iT= *sizes:iT * out:Tn= ** -> T`: `=` marks a default, and a lone `*` starts the keywords."""
    *words, _, returns = text.split()
    accepts, positional, required, rest, by_position = {}, [], set(), "", True
    for word in words:
        name, _, letters = word.lstrip("*").partition(":")
        if name:
            accepts[name] = _kind(letters.rstrip("="))
        if word.startswith("*"):
            rest, by_position = rest or name, False
            continue
        if by_position:
            positional.append(name)
        if not word.endswith("="):
            required.add(name)
    return Signature(accepts, tuple(positional), frozenset(required), rest, "**" in words, _kind(returns))


@functools.cache
def overloads(name: str) -> tuple[Signature, ...]:
    return tuple(map(_parse, SIGNATURES.get(name) or ()))


@functools.cache
def result_kind(name: str, argument_count: int | None) -> int:
    """What any overload that takes that many arguments can return. None is for a count that is not known."""
    fitting = [each for each in overloads(name) if argument_count is not None and _takes(each, argument_count)]
    return functools.reduce(int.__or__, (signature.returns for signature in fitting or overloads(name)), 0) or UNKNOWN


def _takes(signature: Signature, count: int) -> bool:
    is_open = bool(signature.rest) or signature.any_keyword
    return len(signature.required) <= count and (is_open or count <= len(signature.accepts))


def _bind(
    signature: Signature, positional: Sequence[Argument], keywords: Mapping[str, Argument], complete: bool
) -> Binding | None:
    count = len(signature.positional)
    bound: dict[str, Argument] = {}
    for name, argument in zip(signature.positional, positional):
        if argument.starred:
            complete = False
            break
        bound[name] = argument
    extra = positional[count:]
    if extra and signature.rest:
        if not all(item.starred or item.kind & signature.accepts[signature.rest] for item in extra):
            return None
    elif sum(not argument.starred for argument in positional) > count:
        return None
    for written, argument in keywords.items():
        name = written if written in signature.accepts else _NUMPY_KEYWORDS.get(written, written)
        if name in bound or not (name in signature.accepts or signature.any_keyword):
            return None
        bound[name] = argument
    if not all(argument.kind & signature.accepts.get(name, UNKNOWN) for name, argument in bound.items()):
        return None
    if complete and not signature.required <= bound.keys():
        return None
    if extra and signature.rest:
        complete = complete and not any(item.starred for item in extra)
        bound[signature.rest] = Argument(SIZES, items=tuple(extra), spread=True)
    return Binding(bound, complete)


def bind(
    name: str, positional: Sequence[Argument], keywords: Mapping[str, Argument], more_keywords: bool = False
) -> list[Binding]:
    """One binding for each overload that the call could select."""
    attempts = (_bind(signature, positional, keywords, not more_keywords) for signature in overloads(name))
    return [binding for binding in attempts if binding]


@functools.cache
def tensor_members() -> tuple[frozenset[str], frozenset[str]]:
    """The names of a torch tensor's methods, and of its attributes."""
    members = {
        name.removeprefix("torch.Tensor."): name for name in SIGNATURES.names() if name.startswith("torch.Tensor.")
    }
    methods = frozenset(member for member, name in members.items() if SIGNATURES.get(name))
    return methods, frozenset(members) - methods

"""Putting together `paddleport_helpers.py` from the definitions that an output uses."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING

from paddleport_mappings.libraries import HELPERS

from .helper_library import Helper, import_lines, imports, library
from .source.native.by_name import NAMESPACES, members

if TYPE_CHECKING:
    from .project.project import Project

FILE = f"{HELPERS}.py"
_HEADER = '"""What this project needs and Paddle lacks. paddleport wrote it, and it is yours to edit."""\n'

# Whether the project may use a member of this name.
Mentions = Callable[[str], bool]


def _namespace(name: str, strings: set[str]) -> Helper:
    entries = (
        f"    {key}={value.removeprefix('helpers.')},\n" for key, value in members(NAMESPACES[name], strings).items()
    )
    text = f"{name} = ByName(\n{''.join(entries)})\n"
    return Helper.of(ast.parse(text).body[0], text.splitlines(keepends=True))


def _with_needs(name: str, helpers: dict[str, Helper], seen: set[str]) -> Iterator[str]:
    if name in helpers and name not in seen:
        seen.add(name)
        for need in sorted(helpers[name].needs):
            yield from _with_needs(need, helpers, seen)
        yield name


def _chosen(names: list[str], helpers: dict[str, Helper], present: set[str], mentions: Mentions) -> list[Helper]:
    """In an order that defines each before it is needed. A member stays if the project or another helper names it."""
    named = set(names)

    def is_used(member: str) -> bool:
        return member in named or mentions(member)

    while True:
        kept = {name: each.keeping(is_used) for name, each in helpers.items()}
        seen = set(present)
        chosen = [kept[each] for name in names for each in _with_needs(name, kept, seen)]
        if named >= (words := {word for each in chosen for word in each.words}):
            return chosen
        named.update(words)


def helpers_text(
    names: Iterable[str], existing: str = "", mentions: Mentions = lambda member: True, strings: Iterable[str] = ()
) -> str:
    """A file that defines these names. What an `existing` one has stays as it is."""
    names = sorted(names)
    helpers = library() | {name: _namespace(name, set(strings)) for name in names if name in NAMESPACES}
    reachable = {each: helpers[each] for name in names for each in _with_needs(name, helpers, set())}
    present = set(re.findall(r"^(?:def |class )?(\w+)(?: =|\(|:)", existing, re.MULTILINE))
    if not (added := _chosen(names, reachable, present, mentions)):
        return existing
    needs = {need for each in added for need in each.needs}
    imported = {
        name for name in imports() if re.search(rf"^(?:import|from) .*\b{name}\b(?!\.| import)", existing, re.M)
    }
    start = re.search(r"^(?:import|from) ", existing, re.MULTILINE)
    head, tail = (existing[: start.start()], existing[start.start() :]) if start else (existing or _HEADER + "\n", "")
    opening = head + import_lines(needs - imported) + tail
    gap = "\n" if isinstance(added[0].node, (ast.Assign, ast.AnnAssign)) and not tail else "\n\n"
    return opening + gap + "\n\n".join(each.text for each in added)


def helpers_of(project: Project, names: set[str], existing: str = "", is_whole: bool = False) -> str:
    """With `is_whole`, no file will be converted later, so members that the project never names are left out."""
    text, strings = project.source, set[str]()
    if names & NAMESPACES.keys():
        settings = project.configuration()
        strings = set(
            map(bytes.decode, (*re.findall(rb"[\"']([\w{}%.:]+)\\?[\"']", text), *re.findall(rb"\w+", settings)))
        )
    known: dict[str, bool] = {}

    def mentions(member: str) -> bool:
        if member not in known:
            known[member] = not is_whole or bool(re.search(rb"%b\b(?<=[.\"' ]%b)" % (2 * (member.encode(),)), text))
        return known[member]

    return helpers_text(names, existing, mentions, strings)


def helpers_used(text: str) -> list[str]:
    local = re.findall(rf"import {HELPERS}(?: as (\w+))?", text)
    used = {name for each in local for name in re.findall(rf"{each or HELPERS}\.(\w+)", text)}
    used.update(*(re.findall(r"(\w+)(?: as \w+)?", each) for each in re.findall(rf"from {HELPERS} import (.*)", text)))
    # What converting asks of a mark's placeholder, such as `as_decorator`.
    roles = re.findall(r"\.(as_(?:decorator\w*|wrapper|empty|class|import_error))\b", text) * ("unsupported" in used)
    return sorted({*used & {*library(), *NAMESPACES}, *roles})

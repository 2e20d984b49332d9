"""What a rule is, and the small language in which it says what to write.

    paddle.roll(x=input, shifts, axis=dims)     a call, with Paddle's parameters in Paddle's order
    .astype(dtype="int64")                      a method of the same receiver
    = {input} * {other}                         an expression
    paddle.nn.Layer                             another name for the same thing, called or not
    (empty)                                     the code stays as it is

Within a call:

    axis=dim             torch's `dim` is Paddle's `axis`; a name alone is the same on both sides
    axis=dim|-1          the same, with a default where torch's differs from Paddle's
    shape=[size]         a size, made a list if it was written as separate arguments
    bias_attr={b} or 0   an expression of arguments; `{betas.0}` is the first item of one
    mode="nearest"       always added
    ~inplace             dropped
    *                    what follows is written with keywords

A rule does not hold for a call that passes a parameter which it does not mention, so none is ever ignored.
A method's receiver is `input`.
"""

from __future__ import annotations

import functools
import re
from collections.abc import Iterable
from typing import NamedTuple

from ..libraries import HELPERS
from ..rows import Condition

MODULES = {"paddle": "paddle", "nn": "paddle.nn", "F": "paddle.nn.functional", "helpers": HELPERS}
FIELD = re.compile(r"\{(\w+)(?:\.(\d))?\}")


class Rule(NamedTuple):
    write: str
    when: tuple[Condition, ...] = ()
    # What differs in Paddle, so that the rule needs its conditions or its helper.
    why: str = ""
    # Whether it holds for complex numbers, half precision and small integers too, where a line is known to get them.
    any_dtype: bool = False


Entries = dict[str, str | Rule | list[str | Rule]]


class Parameter(NamedTuple):
    keyword: str
    # With `{name}` for each torch argument.
    template: str
    default: str = ""
    is_size: bool = False
    by_keyword: bool = False

    @property
    def sources(self) -> list[str]:
        return [name for name, _ in FIELD.findall(self.template)]


class Form(NamedTuple):
    callee: str
    parameters: tuple[Parameter, ...]
    dropped: frozenset[str]


def rule(write: str, *when: Condition, why: str = "", any_dtype: bool = False) -> Rule:
    return Rule(write, when, why, any_dtype)


def _split(text: str) -> Iterable[str]:
    depth, start = 0, 0
    for at, character in enumerate(text + ","):
        depth += (character in "([") - (character in ")]")
        if character == "," and not depth:
            yield text[start:at].strip()
            start = at + 1


@functools.cache
def parse_call(write: str) -> Form:
    callee, inside = re.split(r"\((?!\)\.)", write, maxsplit=1)  # `.detach().long()` has one callee
    parameters, dropped, by_keyword = [], set(), False
    for item in filter(None, _split(inside[:-1])):
        keyword, _, value = item.partition("=")
        if item == "*":
            by_keyword = True
        elif item.startswith("~"):
            dropped.add(item[1:])
        elif found := re.fullmatch(r"(\[)?(?!True|False|None)([a-zA-Z_]\w*)\]?(?:\|(.*))?", value or keyword):
            parameters.append(Parameter(keyword, f"{{{found[2]}}}", found[3] or "", bool(found[1]), by_keyword))
        else:
            template, _, default = value.partition("|")
            parameters.append(Parameter(keyword, template, default, False, by_keyword))
    return Form(callee, tuple(parameters), frozenset(dropped))


def table(prefix: str, entries: Entries) -> dict[str, tuple[Rule, ...]]:
    """A key may hold several names, and `$` in a rule stands for each."""
    found = {}
    for names, entry in entries.items():
        rules = [Rule(each) if isinstance(each, str) else each for each in (entry if type(entry) is list else [entry])]
        for name in names.split():
            found[prefix + name] = tuple(each._replace(write=each.write.replace("$", name)) for each in rules)  # type: ignore[union-attr]
    return found


def _as_method(each: Rule) -> Rule:
    """The receiver is no argument of a method."""
    if not each.write.startswith("@"):
        return each
    name, _, inside = each.write[1:].partition("(")
    return each._replace(write=f".{name}({inside[:-1].partition(',')[2].strip()})")


def both(entries: Entries) -> dict[str, tuple[Rule, ...]]:
    """For names that are a function of `torch` and a method. `@` is `paddle.` in the one and `.` in the other."""
    found = {}
    for name, rules in table("", entries).items():
        found[f"torch.{name}"] = tuple(each._replace(write=each.write.replace("@", "paddle.")) for each in rules)
        found[f"torch.Tensor.{name}"] = tuple(map(_as_method, rules))
    return found

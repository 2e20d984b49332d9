"""The three things a row can say about a torch name, and the call that a row's condition looks at."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, TypeVar

from .kinds import UNKNOWN, only

NOT_LITERAL = object()


class Argument(NamedTuple):
    kind: int = UNKNOWN
    literal: object = NOT_LITERAL  # for a dtype, its torch name
    # The members of a list or tuple written out at the call, or what a `*sizes` parameter took.
    items: tuple[Argument, ...] | None = None
    starred: bool = False
    # Whether the items were written as separate arguments.
    spread: bool = False
    # For native output: what a run saw, where it is known. A sequence has the dtypes of its tensors.
    dtypes: frozenset[str] = frozenset()
    ranks: frozenset[int] = frozenset()
    has_gradient: bool | None = None
    sorts: frozenset[str] = frozenset()
    # Where it is written.
    node: Any = None


class Call(NamedTuple):
    """A call bound to one of torch's signatures. Parameters left at their default are absent."""

    arguments: Mapping[str, Argument]
    keywords: frozenset[str]
    # False where `*args` or `**kwargs` may pass more.
    complete: bool
    receiver: int = UNKNOWN
    # Whether the result is at once unpacked, indexed or iterated, so that any sequence serves.
    unpacked: bool = False
    # Whether the receiver, if it is a tensor, is proved to have no dimensions.
    has_scalar_receiver: bool = False
    # Whether the result, if it is a shape, is used only in ways that Paddle's shape gets right.
    any_shape_serves: bool = False
    # The rest is for native output. How the name or the result is used:
    is_called: bool = True
    is_type: bool = False
    is_annotation: bool = False
    is_decorator: bool = False
    is_dropped: bool = False
    # Whether a run reached the line, so that `verify` checks what is written there.
    is_checked: bool = False
    # Whether `verify` has found the line to differ as it was first written.
    has_failed: bool = False
    # Whether memory that the result may share is written to later, and whether this call writes to shared memory
    # while autograd records.
    is_written: bool = False
    writes_a_view: bool = False
    # Whether the run saw a copy's source have the shape of its target.
    is_of_one_shape: bool = False
    # For a layer: whether nothing reads its inputs after it.
    gets_new_inputs: bool = False
    # For a layer: what it was called with in the run. For a loader: its batches.
    inputs: frozenset[str] = frozenset()
    # Those of `native/habits.py` that the site or the project shows.
    habits: frozenset[str] = frozenset()
    # Of the project as a whole.
    named_dtypes: frozenset[str] = frozenset()
    own_members: frozenset[str] = frozenset()
    runtime_families: frozenset[str] = frozenset()

    def passes_only(self, *names: str) -> bool:
        return self.complete and all(name in names for name in self.arguments)

    def has(self, name: str, kind: int) -> bool:
        return name in self.arguments and only(self.arguments[name].kind, kind)


class Condition(NamedTuple):
    description: str
    holds: Callable[[Call], bool]


class Plain(NamedTuple):
    """Paddle's own means the same: always, or `when` a call is of some form, `otherwise` saying what differs."""

    when: Condition | None = None
    otherwise: str = ""
    name: str = ""  # Paddle's name, where it is not torch's


class Runtime(NamedTuple):
    why: str


class Marked(NamedTuple):
    why: str


Row = Plain | Runtime
_SomeRow = TypeVar("_SomeRow")


def each(names: str, row: _SomeRow) -> dict[str, _SomeRow]:
    return dict.fromkeys(names.split(), row)

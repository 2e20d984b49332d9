"""Views and writes in a traced program, where no value can change.

A write makes the Python object stand for a new value, and does the same for its base and the base's other views.
Where strides would decide whether a call made a view, the tensors beyond it are put in doubt, and may not be read.
"""

from __future__ import annotations

import math
import weakref
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import paddle

from .._core.dtypes import cast
from .._core.errors import refuse
from .._core.scattering import on_any_dtype, put_along, reshaped
from .._core.surrogates import with_gradient_of
from .._ops.views.shapes import with_shape
from .sizes import current_block, in_top_block

Value = paddle.pir.Value
_NAME = "paddle.jit.to_static"
_IN_DOUBT = (
    "a tensor is written in place and another is then used, which shares its memory or not depending on strides "
    "(reshape, flatten or contiguous of a view), or which is its detach(); call clone() before the write"
)


def subscript(parent: Any, index: Any) -> Any:
    return parent[index]


def detached(parent: Any) -> Any:
    alias = paddle.assign(Value(parent))
    alias.stop_gradient = True
    return alias


class Link(NamedTuple):
    """The view is `make(parent, *args)`. With no `make`, it may be a view or a copy."""

    view: weakref.ref[Any]
    parent: Any
    make: Callable[..., Any] | None
    args: tuple[Any, ...]


def _with_part_replaced(link: Link, part: Any) -> Any:
    """The parent's new value."""
    parent, make = link.parent, link.make
    assert make is not None
    if make is with_shape:
        return reshaped(part, parent.shape)
    if make is detached:
        return with_gradient_of(parent, part)
    if make is subscript:
        return on_any_dtype(lambda old, new: paddle.static.setitem(old, link.args[0], new), parent, part)
    # Making the same view of a tensor of positions shows where each element goes.
    positions = make(reshaped(paddle.arange(0, math.prod(parent.shape), 1, "int64"), parent.shape), *link.args)
    flat = [paddle.reshape(each, [-1]) for each in (parent, positions, cast(part, parent.dtype))]
    return reshaped(put_along(flat[0], 0, flat[1], flat[2], "assign"), parent.shape)


def _is_from_outside(value: Any) -> bool:
    op = value.get_defining_op()
    return op is not None and op.name() in ("pd_op.data", "builtin.parameter")


class Views:
    def __init__(self) -> None:
        self._links: dict[int, Link] = {}
        self._children: dict[int, dict[int, Link]] = {}
        self._doubts: list[Any] = []
        # Each argument, parameter or buffer that was written, with the value that it came in as.
        self.written: dict[int, tuple[Any, Any]] = {}

    def _link(self, value: Any) -> Link | None:
        link = self._links.get(id(value))
        return link if link and link.view() is value else None

    def is_dense(self, value: Any) -> bool:
        """Whether its elements are certain to lie in order, with no gaps."""
        while (link := self._link(value)) and link.make in (with_shape, detached):
            value = link.parent
        return link is None or link.make is None

    def track(self, view: Any, parent: Any, make: Any, args: tuple[Any, ...], certain: bool) -> Any:
        if view is not parent and type(view) is Value and isinstance(parent, Value):
            link = Link(weakref.ref(view), parent, make if certain or self.is_dense(parent) else None, args)
            self._links[id(view)] = self._children.setdefault(id(parent), {})[id(view)] = link
        return view

    def _family(self, root: Any) -> Iterator[tuple[Any, Link]]:
        """Each live view, after its parent."""
        parents = [root]
        for parent in parents:
            for link in list(self._children.get(id(parent), {}).values()):
                if (view := link.view()) is not None and self._link(view) is link:
                    parents.append(view)
                    yield view, link

    def _doubt(self, value: Any) -> None:
        value.value_assign(paddle.assign(value))
        self._doubts.append(Value(value))

    def write(self, target: Any, value: Any) -> Any:
        base, value = target, paddle.assign(value)
        while (link := self._link(base)) and link.make:
            base, value = link.parent, _with_part_replaced(link, value)
        root = base
        while link := self._link(root):
            root = link.parent
        op = root.get_defining_op()
        if not in_top_block() and (
            op is None or op.get_parent_block().parent_op.id() != current_block().parent_op.id()
        ):
            refuse(_NAME, "a branch or loop that depends on a tensor writes in place; write `x = x + y` for `x += y`")
        if root is not base and self.written.get(id(root), [root, root])[1].persistable:
            refuse(_NAME, _IN_DOUBT)
        if _is_from_outside(root):
            self.written.setdefault(id(root), (root, Value(root)))
        family, known = list(self._family(root)), {id(base)}
        if not paddle.is_grad_enabled():
            with paddle.enable_grad():
                value = with_gradient_of(base, value)
        base.value_assign(value)
        if root is not base:
            self._doubt(root)
        for view, link in family:
            if link.make and id(link.parent) in known:
                view.value_assign(link.make(link.parent, *link.args))
                known.add(id(view))
            elif view is not base:
                self._doubt(view)
        return target

    def become_view(self, target: Any, make: Callable[..., Any], args: tuple[Any, ...]) -> Any:
        """For `unsqueeze_` and its kin. The old shape lives on as the parent of the target and of its views."""
        if _is_from_outside(target) or id(target) in self.written or not in_top_block():
            refuse(_NAME, "an argument, parameter or buffer cannot change its shape in place; use the plain method")
        before = Value(target)
        if own := self._link(target):
            self.track(before, own.parent, own.make, own.args, True)
        for link in self._children.pop(id(target), {}).values():
            if (view := link.view()) is not None and self._link(view) is link:
                self.track(view, before, link.make, link.args, True)
        target.value_assign(make(before, *args))
        return self.track(target, before, make, args, True)

    def is_in_doubt(self, value: Any) -> bool:
        return any(value.is_same(doubt) for doubt in self._doubts)

    def check_doubts(self) -> None:
        """Call this once the outputs have been copied, which counts as using them."""
        for doubt in self._doubts:
            for op in doubt.all_used_ops():
                if not op.name().startswith("pd_op.shape") and not self.is_in_doubt(op.result(0)):
                    refuse(_NAME, _IN_DOUBT)

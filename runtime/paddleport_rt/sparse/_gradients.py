"""The sparse gradient of a table that was looked up with `sparse=True`.

Paddle's graph carries it dense. Each look-up notes its share as the pass comes by, and if nothing else leads to the
table, those shares take the place of the dense gradient.
"""

from __future__ import annotations

import functools
import weakref
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import paddle

from .. import _functions as ops
from .._core.dtypes import Tensor
from .._core.errors import refuse
from .._core.grads import SPARSE_FORM, add_sparse_grad, drop_dense_grad
from .._core.nodes import graph_nodes, node_of
from .._core.passes import Pass, current_pass
from ..autograd._engine import call_back, incoming
from ..autograd._hooks import register_post_accumulate_grad_hook
from ..autograd._leaves import leaves
from ._rows import DenseRows, distinct


class _LookUp(NamedTuple):
    tables: list[weakref.ref[Tensor]]  # the one that was read, and the leaves that it was made from
    node: int
    indices: Any
    padding: int | None


@dataclass
class _Shares:
    """What one pass has brought to one table."""

    had_dense_gradient: bool
    look_ups: list[_LookUp] = field(default_factory=list)
    gradients: list[Tensor] = field(default_factory=list)

    def values(self) -> Tensor:
        """A row for each index that was not padding."""
        rows = ops.cat([ops.reshape(each, [-1, each.shape[-1]]) for each in self.gradients])
        kept = np.concatenate([each.indices != each.padding for each in self.look_ups])
        return ops.index_select(rows, 0, paddle.to_tensor(kept.nonzero()[0], place=rows.place))


class _Record:
    """Of one pass."""

    def __init__(self, outputs: Any) -> None:
        self.tables: dict[int, _Shares] = {}
        self.ends = {node_of(each).node_ptr() for each in outputs}
        self.users: dict[int, list[int]] = defaultdict(list)
        for node in graph_nodes(outputs):
            for source in filter(None, node.next_functions):
                self.users[source.node_ptr()].append(node.node_ptr())

    def is_only_looked_up(self, table: Tensor) -> bool:
        seen, waiting = {each.node for each in self.tables[id(table)].look_ups}, [node_of(table).node_ptr()]
        while waiting:
            if (address := waiting.pop()) not in seen:
                if address in self.ends:
                    return False
                seen.add(address)
                waiting += self.users[address]
        return True


_records: dict[int, _Record] = {}


def _record_of(this: Pass) -> _Record:
    if id(this) not in _records:
        _records[id(this)] = _Record(this.outputs)
        weakref.finalize(this, _records.pop, id(this))
    return _records[id(this)]


def _sparse_form(table: Tensor, dense: Tensor, this: Pass) -> Any:
    """The gradient that this pass has found for the table, in torch's layout."""
    record = _records.get(id(this))
    if record is None or id(table) not in record.tables or not record.is_only_looked_up(table):
        return dense
    shares = record.tables[id(table)]
    dense = dense if this.create_graph else dense.detach()
    rows = np.concatenate([each.indices[each.indices != each.padding] for each in shares.look_ups])
    if all(each.tables[0]() is table for each in shares.look_ups) and not vars(table).get("_gradient_hooks"):
        return DenseRows(dense, rows, shares.values)
    # An operation or a hook has changed the shares.
    return DenseRows(dense, distinct(table.shape[0], rows, ops.any(dense, 1).numpy()))


def _replace_dense_gradient(table: Tensor) -> None:
    record = _records.get(id(this := current_pass()))
    if record is not None and (shares := record.tables.get(id(table))) and not shares.had_dense_gradient:
        dense = table._grad_ivar()
        if (sparse := _sparse_form(table, dense, this)) is not dense:
            drop_dense_grad(table, dense)
            add_sparse_grad(table, sparse)


def _prepare(table: Tensor) -> None:
    if SPARSE_FORM not in vars(table):
        vars(table)[SPARSE_FORM] = _sparse_form
    if table.is_leaf and _replace_dense_gradient not in vars(table).get("_accumulation_hooks", {}).values():
        handle = register_post_accumulate_grad_hook(table, _replace_dense_gradient)
        table._accumulation_hooks.move_to_end(handle.id, last=False)  # the program's hooks read the gradient


def _note(look_up: _LookUp, gradient: Tensor) -> None:
    if (this := current_pass()).outputs:  # a pass that plain Paddle started has none
        gradient = paddle._C_ops.assign(incoming(gradient))  # Paddle may add another to its memory
        for table in (alive for each in look_up.tables if (alive := each()) is not None):
            shares = _record_of(this).tables.setdefault(id(table), _Shares(table._grad_ivar() is not None))
            shares.look_ups.append(look_up)
            shares.gradients.append(gradient)


def refuse_gradient(tensor: Tensor, name: str, why: str) -> None:
    """Stop any pass that reaches it."""
    tensor._register_grad_hook(lambda gradient: call_back(refuse, f"the gradient with {name}", why))


def watch_look_up(rows: Tensor, table: Tensor, indices: Tensor, padding: int | None) -> None:
    """Pointwise operations on a table pass its gradient on sparse, and torch refuses the others."""
    tables = [table] if table.is_leaf else [table, *(each for each in leaves([table]) if each.shape == table.shape)]
    for each in tables:
        _prepare(each)
    flat = indices.numpy().astype(np.int64).ravel()
    look_up = _LookUp([*map(weakref.ref, tables)], node_of(rows).node_ptr(), flat, padding)
    rows._register_grad_hook(functools.partial(call_back, _note, look_up))

"""Noting what each expression of the original gives, for native output: types, dtypes and ranks, never sizes."""

from __future__ import annotations

import ast
import copy
import itertools
import os
import sys
import types
import weakref
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import torch

from .frameworks import wrap
from .instrumenting import PREFIX, placed
from .loading import ProjectFiles

# A file, and an expression's first line and column and its last.
Place = tuple[str, int, int, int, int]

_WORDS: dict[type, str] = {
    **{kind: kind.__name__ for kind in (int, bool, float, complex, str)},
    type(None): "None",
    np.ndarray: "ndarray",
    torch.dtype: "dtype",
}
_PLAIN_ITERATORS = (list.__iter__, tuple.__iter__)  # an override is the program's code, which must not run here
_ITEMS, _DEPTH, _MOST_WORDS = 8, 3, 24
_NOT_NOTED = (ast.Constant, ast.Starred, ast.Slice, ast.Lambda, ast.JoinedStr, ast.FormattedValue, ast.GeneratorExp)


def _words(value: Any, depth: int = 0) -> Iterator[str]:
    kind = type(value)
    if word := _WORDS.get(kind):
        yield word
    elif issubclass(kind, torch.Tensor):
        tracked = ":g" * (value.requires_grad and torch.is_grad_enabled())
        yield f"T:{str(value.dtype).removeprefix('torch.')}:{value.ndim}{tracked}"
    elif getattr(kind, "__iter__", None) in _PLAIN_ITERATORS and depth < _DEPTH:
        items = itertools.islice(value, _ITEMS) if kind in (list, tuple, torch.Size) or depth == 0 else ()
        inner = {word for item in items for word in _words(item, depth + 1)}
        yield from (f"{'Size' if kind is torch.Size else 'list'}/{word}" for word in inner or [""])
    elif kind is types.GeneratorType and value.__name__ == "parameters":
        yield "parameters"
    else:
        known = ((np.generic, "numpy"), (os.PathLike, "path"), (torch.nn.Module, "module"), (dict, "dict"))
        yield next((word for base, word in known if issubclass(kind, base)), "object")


def _is_plain(node: ast.AST) -> bool:
    if isinstance(node, ast.Subscript):
        return _is_plain(node.value) and _is_plain(node.slice)
    return _is_plain(node.value) if isinstance(node, ast.Attribute) else isinstance(node, (ast.Name, ast.Constant))


class _Noting(ast.NodeTransformer):
    """Wraps each expression that is read. It runs after the other hooks are in place, and passes over them."""

    def __init__(self, file: str, own: set[ast.AST], updates: dict[ast.AST, ast.expr]) -> None:
        self._file, self._own, self._updates = file, own, updates

    def _call(self, hook: str, node: Any, value: ast.expr, *more: Any) -> Any:
        place = self._file, node.lineno, node.col_offset, node.end_lineno, node.end_col_offset
        given = [ast.Constant(place), value, *map(ast.Constant, more)]  # type: ignore[arg-type]
        return placed(ast.Call(ast.Name(PREFIX + hook, ast.Load()), given, []), node, value)

    def visit(self, node: Any) -> Any:
        if isinstance(node, ast.pattern):
            return node
        # Annotations may be kept as text, and a callee such as `super` must stay as it is written.
        kept = {name: getattr(node, name) for name in ("annotation", "returns") if getattr(node, name, None)}
        if isinstance(node, ast.Call) and isinstance(node.func, (ast.Name, ast.Attribute)):
            self._own.discard(node.func)
        inner = node.value if isinstance(node, (ast.Attribute, ast.Subscript)) else None
        for name in kept:
            setattr(node, name, None)
        self.generic_visit(node)
        vars(node).update(kept)
        if inner is not None and getattr(getattr(node.value, "func", None), "id", "") == f"{PREFIX}note":
            node.value.args[2].value = False  # a receiver has no name that could see a later write
        if node in self._updates:
            return [
                placed(
                    ast.Expr(self._call("note_update", node.target, self._updates[node])), node, self._updates[node]
                ),
                node,
            ]
        is_read = isinstance(getattr(node, "ctx", ast.Load()), ast.Load) and not isinstance(node, _NOT_NOTED)
        is_index = isinstance(node, ast.Tuple) and any(isinstance(each, ast.Slice) for each in node.elts)
        if node not in self._own or not is_read or is_index:
            return node
        return self._call("note", node, node, isinstance(node, (ast.Call, ast.Subscript)))


class Learner:
    def __init__(self, files: ProjectFiles) -> None:
        self._files = files
        self._values: dict[Place, set[str]] = defaultdict(set)
        self._inputs: dict[Place, set[str]] = defaultdict(set)
        self._flags: dict[tuple[str, int], set[str]] = defaultdict(set)
        self._made_at: weakref.WeakKeyDictionary[Any, Place] = weakref.WeakKeyDictionary()
        # Where each layer was made, by its path.
        self._layers: dict[str, Place] = {}
        self._own_references = 0
        only_name = torch.ones(())
        self.note_update(("", 0, 0, 0, 0), only_name)

    def attach(self, name_of: Callable[[Any], str | None]) -> None:
        def note_inputs(layer: Any, inputs: Any) -> None:
            self._note_use(layer, inputs, name_of(layer))

        def note_loader(loader: Any, call: Callable[[], Any]) -> Any:
            (iterator := call()).paddleport_loader = weakref.ref(loader)
            return iterator

        def note_batch(iterator: Any, call: Callable[[], Any]) -> Any:
            batch = call()
            if (loader := iterator.paddleport_loader()) is not None:
                self._note_use(loader, [*batch.values()] if isinstance(batch, dict) else [batch])
            return batch

        loaders = torch.utils.data.dataloader
        torch.nn.modules.module.register_module_forward_pre_hook(note_inputs)
        wrap(loaders.DataLoader, "_get_iterator", note_loader)
        wrap(loaders._BaseDataLoaderIter, "__next__", note_batch)

    def instrument(self, tree: ast.Module, file: str, add_other_hooks: Any) -> None:
        own: set[ast.AST] = {node for node in ast.walk(tree) if isinstance(node, ast.expr)}
        updates: dict[ast.AST, ast.expr] = {}
        for node in ast.walk(tree):
            if isinstance(node, ast.AugAssign) and _is_plain(node.target):
                updates[node] = copy.deepcopy(node.target)
                updates[node].ctx = ast.Load()  # type: ignore[attr-defined]
        add_other_hooks(tree, file)
        _Noting(file, own, updates).visit(tree)

    def note(self, place: Place, value: Any, is_kept: bool) -> Any:
        words = self._values[place]
        if word := _WORDS.get(type(value)):
            words.add(word)
            return value
        words.update(_words(value) if len(words) < _MOST_WORDS else ["object"])
        if is_kept and isinstance(value, (torch.nn.Module, torch.utils.data.DataLoader)):
            self._made_at.setdefault(value, place)
        elif is_kept:
            for tensor in value[:_ITEMS] if type(value) is tuple else [value]:
                if type(tensor) is torch.Tensor and tensor.layout == torch.strided:
                    self._note_holder(tensor, place)
        return value

    @staticmethod
    def _note_holder(tensor: Any, place: Place) -> None:
        try:
            storage = vars(tensor.untyped_storage())
        except RuntimeError:  # batched by vmap
            return
        alive = [each for each in storage.get("holders", ())[-_ITEMS:] if each[0]() is not None]
        if not any(each[0]() is tensor for each in alive):
            storage["holders"] = [*alive, (weakref.ref(tensor), place[:2])]

    def note_update(self, place: Place, value: Any) -> None:
        """Before `x += y`: whether anything else refers to the tensor."""
        self._values[place].update(_words(value))
        if isinstance(value, torch.Tensor):
            # torch holds a reference of its own while the graph needs the tensor.
            references = sys.getrefcount(value) - (value._use_count() > 1)
            self._own_references = self._own_references or references
            others = [each for each, _ in vars(value.untyped_storage()).get("holders", ()) if each() is not None]
            if references > self._own_references or value._is_view() or any(each() is not value for each in others):
                self._flags[place[:2]].add("shared")

    def note_write(self, name: str, written: list[Any], args: Any) -> None:
        tensors = [each for each in args if isinstance(each, torch.Tensor)]
        if name == "copy_" and len({each.shape for each in tensors}) > 1 and (line := self._files.current_line()):
            self._flags[line].add("broadcasts")
        for tensor in (each for each in written if type(each) is torch.Tensor and each.layout == torch.strided):
            holders = [(each(), at) for each, at in vars(tensor.untyped_storage()).get("holders", ())]
            holders = [each for each in holders if each[0] is not None]
            if not holders or (len(holders) == 1 and holders[0][0] is tensor and not tensor._is_view()):
                continue
            is_recorded = torch.is_grad_enabled() and any(each.requires_grad for each in tensors) and holders[1:]
            line = self._files.current_line()
            for at in (*(at for _, at in holders), *[line] * bool(line)):
                self._flags[at].add("rewritten" if is_recorded else "written")  # type: ignore[index]

    def _note_use(self, owner: Any, values: Any, path: str | None = None) -> None:
        """A layer's inputs, or a loader's batch."""
        if (place := self._made_at.get(owner)) and len(self._inputs[place]) < _MOST_WORDS:
            self._inputs[place].add(",".join("|".join(sorted(_words(each))) for each in values))
            self._layers.setdefault(path or "", place)

    def findings(self) -> dict[str, Any]:
        tables: dict[str, Any] = {"values": self._values, "inputs": self._inputs, "flags": self._flags}
        found = {
            name: [[*place, " ".join(sorted(words))] for place, words in each.items()] for name, each in tables.items()
        }
        return found | {"layers": self._layers}

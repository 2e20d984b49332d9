"""Taking nested containers apart and putting them together again."""

from __future__ import annotations

from collections import OrderedDict, defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

import paddle

from .._core.sizes import Size

__all__ = [
    "SUPPORTED_NODES",
    "Context",
    "LeafSpec",
    "PyTree",
    "TreeSpec",
    "_dict_flatten",
    "_dict_unflatten",
    "_get_node_type",
    "_register_pytree_node",
    "register_pytree_node",
    "tree_all",
    "tree_any",
    "tree_flatten",
    "tree_leaves",
    "tree_map",
    "tree_map_",
    "tree_map_only",
    "tree_structure",
    "tree_unflatten",
]

PyTree: TypeAlias = Any
Context: TypeAlias = Any
IsLeaf = Callable[[Any], bool] | None

_BUILT_IN: dict[Any, tuple[Callable[..., Any], Callable[..., Any]]] = {
    **dict.fromkeys((tuple, Size, paddle.Size), (lambda node: (node, None), lambda children, _: tuple(children))),
    list: (lambda node: (node, None), lambda children, _: children),
    deque: (lambda node: (node, node.maxlen), deque),
    dict: (lambda node: (list(node.values()), list(node)), lambda children, keys: dict(zip(keys, children))),
    OrderedDict: (
        lambda node: (list(node.values()), list(node)),
        lambda children, keys: OrderedDict(zip(keys, children)),
    ),
    defaultdict: (
        lambda node: (list(node.values()), [node.default_factory, list(node)]),
        lambda children, context: defaultdict(context[0], zip(context[1], children)),
    ),
    "namedtuple": (lambda node: (node, type(node)), lambda children, kind: kind(*children)),
}


class NodeDef(NamedTuple):
    type: Any
    flatten_fn: Callable[..., Any]
    unflatten_fn: Callable[..., Any]


SUPPORTED_NODES = {kind: NodeDef(kind, *functions) for kind, functions in _BUILT_IN.items()}
_dict_flatten, _dict_unflatten = _BUILT_IN[dict]


def register_pytree_node(cls: type, flatten_fn: Any, unflatten_fn: Any, **serialization: Any) -> None:
    SUPPORTED_NODES[cls] = NodeDef(cls, flatten_fn, unflatten_fn)


_register_pytree_node = register_pytree_node


@dataclass(eq=False)
class TreeSpec:
    type: Any
    context: Any
    children_specs: list[TreeSpec]

    def __eq__(self, other: object) -> bool:
        return vars(self) == vars(other) if isinstance(other, TreeSpec) else NotImplemented

    def __hash__(self) -> int:
        return hash((self.type, *self.children_specs))  # a context may be a list

    def children(self) -> list[TreeSpec]:
        return list(self.children_specs)

    def child(self, index: int) -> TreeSpec:
        return self.children_specs[index]

    @property
    def num_children(self) -> int:
        return len(self.children_specs)

    @property
    def num_nodes(self) -> int:
        return 1 + sum(child.num_nodes for child in self.children_specs)

    def is_leaf(self) -> bool:
        return self.type is None

    @property
    def num_leaves(self) -> int:
        return 1 if self.is_leaf() else sum(child.num_leaves for child in self.children_specs)

    def _build(self, leaves: Iterator[Any]) -> Any:
        if self.is_leaf():
            return next(leaves)
        return SUPPORTED_NODES[self.type].unflatten_fn(
            [child._build(leaves) for child in self.children_specs], self.context
        )

    def unflatten(self, leaves: Iterable[Any]) -> Any:
        if len(leaves := list(leaves)) != self.num_leaves:
            raise ValueError(f"`leaves` has length {len(leaves)} but the spec holds {self.num_leaves} items")
        return self._build(iter(leaves))

    def flatten_up_to(self, tree: PyTree) -> list[Any]:
        """The parts of a tree that stand where this one has leaves."""
        if self.is_leaf():
            return [tree]
        keys = self.context[1] if self.type is defaultdict else self.context
        if isinstance(tree, dict) and self.type in (dict, OrderedDict, defaultdict) and set(tree) == set(keys):
            children = [tree[key] for key in keys]
        elif _get_node_type(tree) == self.type:
            children, context = SUPPORTED_NODES[self.type].flatten_fn(tree)
            if len(children) != len(self.children_specs) or context != self.context:
                raise ValueError(f"the trees differ in the length or keys of a {self.type}")
        else:
            raise ValueError(f"Node type mismatch; expected {self.type}, but got {type(tree)}.")
        return [part for spec, child in zip(self.children_specs, children) for part in spec.flatten_up_to(child)]


class LeafSpec(TreeSpec):
    def __init__(self) -> None:
        super().__init__(None, None, [])


def _get_node_type(tree: PyTree) -> Any:
    is_named = type(tree) not in SUPPORTED_NODES and isinstance(tree, tuple) and hasattr(tree, "_fields")
    return "namedtuple" if is_named else type(tree)


def tree_flatten(tree: PyTree, is_leaf: IsLeaf = None) -> tuple[list[Any], TreeSpec]:
    leaves = []

    def describe(node: Any) -> TreeSpec:
        if (kind := _get_node_type(node)) not in SUPPORTED_NODES or (is_leaf and is_leaf(node)):
            leaves.append(node)
            return LeafSpec()
        children, context = SUPPORTED_NODES[kind].flatten_fn(node)
        return TreeSpec(kind, context, [describe(child) for child in children])

    return leaves, describe(tree)


def tree_unflatten(leaves: Iterable[Any], treespec: TreeSpec) -> PyTree:
    return treespec.unflatten(leaves)


def tree_leaves(tree: PyTree, is_leaf: IsLeaf = None) -> list[Any]:
    return tree_flatten(tree, is_leaf)[0]


def tree_structure(tree: PyTree, is_leaf: IsLeaf = None) -> TreeSpec:
    return tree_flatten(tree, is_leaf)[1]


def tree_map(func: Callable[..., Any], tree: PyTree, *rests: PyTree, is_leaf: IsLeaf = None) -> PyTree:
    leaves, spec = tree_flatten(tree, is_leaf)
    return spec.unflatten(map(func, leaves, *map(spec.flatten_up_to, rests)))


def tree_map_(func: Callable[..., Any], tree: PyTree, *rests: PyTree, is_leaf: IsLeaf = None) -> PyTree:
    tree_map(func, tree, *rests, is_leaf=is_leaf)
    return tree


def tree_map_only(chosen: Any, /, func: Callable[[Any], Any], tree: PyTree, is_leaf: IsLeaf = None) -> PyTree:
    is_test = callable(chosen) and not isinstance(chosen, type)

    def apply(leaf: Any) -> Any:
        return func(leaf) if (chosen(leaf) if is_test else isinstance(leaf, chosen)) else leaf

    return tree_map(apply, tree, is_leaf=is_leaf)


def tree_all(pred: Callable[[Any], bool], tree: PyTree, is_leaf: IsLeaf = None) -> bool:
    return all(map(pred, tree_leaves(tree, is_leaf)))


def tree_any(pred: Callable[[Any], bool], tree: PyTree, is_leaf: IsLeaf = None) -> bool:
    return any(map(pred, tree_leaves(tree, is_leaf)))

"""The text that converted code gives to `eval`, `exec` and `compile`, rewritten so that tensors have torch's members.

The text runs among the program's own names, perhaps with no builtins. So it reaches the runtime through a constant.
"""

from __future__ import annotations
import __future__

import ast
import copy
import functools
import importlib
import os
from types import CodeType
from typing import Any

from . import attr
from ._by_name import module_name
from ._core.registry import METHODS
from ._tensor.assignments import ASSIGNED_MEMBERS
from ._tensor.paddle_only import is_paddle_only

_STAND_IN = "\0the runtime\0"
_POSTPONED = __future__.annotations.compiler_flag
_AUGMENTED = {
    ast.Add: "iadd",
    ast.Sub: "isub",
    ast.Mult: "imul",
    ast.Div: "itruediv",
    ast.FloorDiv: "ifloordiv",
    ast.Mod: "imod",
    ast.Pow: "ipow",
    ast.MatMult: "imatmul",
    ast.LShift: "ilshift",
    ast.RShift: "irshift",
    ast.BitAnd: "iand",
    ast.BitOr: "ior",
    ast.BitXor: "ixor",
}


class _Rewriter(ast.NodeTransformer):
    """What the converter does to a file, for receivers of which nothing is known."""

    has_changed = False

    def _call(self, name: str, *args: ast.expr) -> ast.expr:
        self.has_changed = True
        call = ast.Call(ast.Attribute(ast.Constant(_STAND_IN), name, ast.Load()), list(args), [])
        return ast.copy_location(call, args[0])

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        self.generic_visit(node)
        is_torchs = node.attr in METHODS or node.attr in attr.__all__ or node.attr in ASSIGNED_MEMBERS
        if (is_torchs or is_paddle_only(node.attr)) and not isinstance(node.ctx, ast.Del):
            node.value = self._call("at", node.value)
        return node

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        self.generic_visit(node)
        has_step = any(getattr(each, "step", None) for each in getattr(node.slice, "elts", [node.slice]))
        if isinstance(node.ctx, ast.Store) or (has_step and isinstance(node.ctx, ast.Load)):
            node.value = self._call("at", node.value)
        return node

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.AST:
        self.generic_visit(node)
        if isinstance(target := node.target, ast.Name):
            old = ast.copy_location(ast.Name(target.id, ast.Load()), target)
            return ast.copy_location(ast.Assign([target], self._call(_AUGMENTED[type(node.op)], old, node.value)), node)
        target.value = self._call("update", target.value)
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        name = getattr(node.func, "id", "")
        if node.args and not isinstance(node.args[0], ast.Starred):
            if name in ("getattr", "hasattr", "setattr"):
                node.args[0] = self._call("at", node.args[0])
            elif name in ("eval", "exec"):
                node.args[0] = self._call(f"for_{name}", node.args[0])
        return node

    def visit_Import(self, node: ast.Import) -> ast.AST:
        aliases = []
        for alias in node.names:
            if (name := module_name(alias.name)) is alias.name:
                aliases.append(alias)
                continue
            self.has_changed, root = True, alias.name.partition(".")[0]
            aliases.append(ast.alias(name, alias.asname or root))
            if not alias.asname and root != alias.name:  # `import torch.nn` binds `torch`
                aliases.append(ast.alias(module_name(root), root))
        node.names = aliases
        return node

    def visit_ImportFrom(self, node: ast.ImportFrom) -> ast.AST:
        if not node.level and (name := module_name(node.module)) is not node.module:
            node.module, self.has_changed = name, True
        return node

    def visit(self, node: ast.AST) -> Any:
        """No call can stand in a pattern, and an annotation may be kept as text."""
        if isinstance(node, ast.pattern):
            return node
        kept: dict[str, Any] = {name: getattr(node, name) for name in ("annotation", "returns") if name in node._fields}
        vars(node).update(dict.fromkeys(kept))
        new = super().visit(node)
        vars(node).update(kept)
        return new


def _with_runtime(code: CodeType) -> CodeType:
    def filled(constant: Any) -> Any:
        if type(constant) is str and constant == _STAND_IN:
            return importlib.import_module(__package__)
        return _with_runtime(constant) if isinstance(constant, CodeType) else constant

    return code.replace(co_consts=tuple(map(filled, code.co_consts)))


def compile_text(
    source: Any,
    filename: str | bytes | os.PathLike[str],
    mode: str,
    flags: int = 0,
    dont_inherit: bool = False,
    optimize: int = -1,
) -> Any:
    """Python's `compile`. Its caller has no setting to inherit."""
    if not flags & ast.PyCF_ONLY_AST:
        is_tree, rewriter = isinstance(source, ast.AST), _Rewriter()
        tree = copy.deepcopy(source) if is_tree else compile(source, filename, mode, flags | ast.PyCF_ONLY_AST, True)
        source = rewriter.visit(tree)
        if rewriter.has_changed:
            return _with_runtime(compile(ast.fix_missing_locations(source), filename, mode, flags, True, optimize))
    return compile(source, filename, mode, flags, True, optimize)


def compile_postponed(
    source: Any,
    filename: str | bytes | os.PathLike[str],
    mode: str,
    flags: int = 0,
    dont_inherit: bool = False,
    optimize: int = -1,
) -> Any:
    """Python's `compile`, in a file with `from __future__ import annotations`."""
    return compile_text(source, filename, mode, flags if dont_inherit else flags | _POSTPONED, True, optimize)


@functools.lru_cache(maxsize=256)
def _compiled(text: str | bytes, mode: str, flags: int) -> CodeType:
    return compile_text(text, "<string>", mode, flags)


def for_eval(source: Any, /) -> Any:
    """What to give `eval` in place of `source`."""
    if isinstance(source, str):
        return _compiled(source.lstrip(" \t"), "eval", 0)
    return _compiled(bytes(source).lstrip(b" \t"), "eval", 0) if isinstance(source, (bytes, bytearray)) else source


def for_exec(source: Any, /, postponed: bool = False) -> Any:
    """What to give `exec` in place of `source`. `postponed` is for a file that postpones its annotations."""
    if not isinstance(source, (str, bytes, bytearray)):
        return source
    return _compiled(source if isinstance(source, str) else bytes(source), "exec", _POSTPONED if postponed else 0)

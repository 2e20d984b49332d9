"""Editing each use of a name that comes from torch."""

from __future__ import annotations

import ast
import re
from typing import NamedTuple

from paddleport_mappings import TENSOR_TYPE, Resolution, resolve
from paddleport_mappings.libraries import ROOTS, RUNTIME, library_of
from paddleport_mappings.rows import Call, Plain

from .imports import PLACEHOLDER, is_replaced, new_meaning, replaceable
from .job import Job
from .names import Origin
from .scopes import Scope
from .shapes import Reshape, reshape_call

_QUOTED_NAME = re.compile(rb"(?<![\w.])[A-Za-z_]\w*(?:\.\w+)*")
_IMPORTERS = ("importlib.import_module", "importlib.util.find_spec", "importlib.__import__", "__import__")


class _Use(NamedTuple):
    origin: Origin
    found: Resolution
    # The chain of attributes from the local name up to the last part of the torch name.
    root: ast.Name
    node: ast.expr
    scope: Scope


def edit_torch_names(job: Job) -> None:
    names = job.names
    through_modules = {name.rpartition(".")[0] for name in job.context.origins}
    watched = {
        variable.name
        for variable, name in names.imported.items()
        if name.partition(".")[0] in ROOTS
        or name.startswith("importlib")
        or any(f"{module}.".startswith(f"{name}.") for module in through_modules)
    } | {"__import__"}
    uses = []
    for scope in job.outline.scopes:
        for node in scope.loads:
            if node.id in watched or names.star_modules:
                if use := _find_use(job, node, scope):
                    uses.append(use)
                else:
                    _edit_dynamic_import(job, node, scope)
    skipped = [use for use in uses if job.is_skipped(use.node)]
    job.kept |= {use.origin.variable for use in skipped if use.origin.variable}
    for use in uses:
        if not job.is_skipped(use.node):
            _edit_use(job, use)
    if uses or watched != {"__import__"}:
        _edit_quoted_types(job)


def _find_use(job: Job, root: ast.Name, scope: Scope) -> _Use | None:
    origin = job.names.origin(root.id, scope, root.lineno)
    if not origin:
        return None
    chain: list[tuple[str, ast.expr]] = [(origin.name, root)]
    while isinstance(parent := job.parents[chain[-1][1]], ast.Attribute):
        chain.append((job.names.member(chain[-1][0], parent.attr), parent))
        if not isinstance(parent.ctx, ast.Load):
            break
    found = resolve(chain[-1][0]) if job.context.is_torch(chain[-1][0]) else None
    if not found:
        return None
    job.claimed.update(node for _, node in chain)
    node = next((node for name, node in chain if name == found.written), root)
    return _Use(origin, found, root, node, scope)


def _edit_use(job: Job, use: _Use) -> None:
    node, found, start = use.node, use.found, job.text.start(use.node)
    parent = job.parents[node]
    if found.name == "torch.Tensor":
        _edit_tensor_class(job, use)
    elif found.why_marked:
        _mark_use(job, use)
    elif isinstance(row := found.row, Plain) and not _keeps_its_name(job, use) and _is_plain(job, use, row):
        job.record(found.name, "paddle", start)
        _respell(job, use, found.paddle_path(row))
        if isinstance(parent, ast.Call) and parent.func is node:
            packs = row.packs_sizes and len(parent.args) > 1
            if packs or any(each.arg in dict(row.keywords) for each in parent.keywords):
                reshape_call(job.text, parent, node, Reshape(keywords=row.keywords, packs_sizes=packs))
    else:
        job.record(found.name, "runtime", start)
        _respell(job, use, found.path)


def _keeps_its_name(job: Job, use: _Use) -> bool:
    """A function imported by name, as in `from torch import cat`, is the runtime's wherever it is used."""
    return use.node is use.root and new_meaning(job, use.origin).startswith(RUNTIME)


def _is_plain(job: Job, use: _Use, row: Plain) -> bool:
    call = job.parents[use.node]
    if not isinstance(getattr(use.node, "ctx", None), ast.Load):
        return False
    if not row.when:
        return True
    if not isinstance(call, ast.Call) or call.func is not use.node:
        return False
    bindings = job.inference.bind(use.found.name, call, use.scope)
    keywords = frozenset(each.arg or "**" for each in call.keywords)
    return bool(bindings) and all(each.complete and row.when.holds(Call(each.arguments, keywords)) for each in bindings)


def _respell(job: Job, use: _Use, path: str) -> None:
    """Make the use mean `path`, with no edit if the converted import sees to that."""
    parts, node = [], use.node
    while isinstance(node, ast.Attribute):
        parts.append(node.attr)
        node = node.value
    meaning = new_meaning(job, use.origin)
    if ".".join([meaning, *reversed(parts)]) == path and (meaning != RUNTIME or not parts):
        return
    if library_of(use.origin.name) == "" and use.origin.name.partition(".")[0] not in ROOTS:
        # `prelude.sort`: the project's module goes on supplying what it imported by name.
        holder = next(each for each in _chain(use.node) if library_of(job.names.dotted(each, use.scope)))
        if not is_replaced(job.names.dotted(holder, use.scope)) and holder is use.node and path == use.found.path:
            return
    instead_of = replaceable(job, use.origin)
    spelled = job.spell(path, use.scope, use.root.lineno, instead_of)
    job.text.replace(job.text.start(use.node), job.text.end(use.node), spelled)


def _chain(node: ast.expr) -> list[ast.expr]:
    chain = [node]
    while isinstance(last := chain[-1], ast.Attribute):
        chain.append(last.value)
    return chain[::-1]


def _edit_tensor_class(job: Job, use: _Use) -> None:
    """Paddle's class serves as a type; calling it, extending it or taking a method from it needs the runtime's."""
    node: ast.AST = use.node
    while isinstance(job.parents[node], (ast.Tuple, ast.List)):
        node = job.parents[node]
    parent = job.parents[node]
    if isinstance(parent, ast.Call):
        as_type = getattr(parent.func, "id", "") in ("isinstance", "issubclass", "cast") and node is not parent.func
    elif isinstance(parent, ast.Attribute):
        as_type = not isinstance(parent.ctx, ast.Load)
    else:
        as_type = (
            isinstance(parent, (ast.arg, ast.Subscript, ast.BinOp, ast.Compare, ast.MatchClass))
            or node is getattr(parent, "annotation", None)
            or node is getattr(parent, "returns", None)
        )
    if as_type:
        job.record("torch.Tensor", "paddle", job.text.start(use.node))
        _respell(job, use, TENSOR_TYPE)
    elif use.found.why_marked:
        _mark_use(job, use)
    else:
        job.record("torch.Tensor", "runtime", job.text.start(use.node))
        _respell(job, use, use.found.path)


def _mark_use(job: Job, use: _Use) -> None:
    text, node = job.text, use.node
    if new_meaning(job, use.origin) != PLACEHOLDER:
        stored = not isinstance(getattr(node, "ctx", None), ast.Load)
        call = job.mark(use.found.name, use.found.why_marked, text.start(node))
        instead_of = replaceable(job, use.origin)
        outer = node
        while isinstance(job.parents[outer], ast.Attribute):
            outer = job.parents[outer]
        if isinstance(job.parents[outer], (ast.MatchValue, ast.MatchClass)):
            call = use.found.name.partition(".")[2]  # a pattern cannot hold a call; this name fails when reached
        spelled = job.spell(f"{RUNTIME}.{call}", use.scope, node.lineno, instead_of)
        text.replace(text.start(node), text.end(node), spelled + (f".{getattr(node, 'attr', '')}" if stored else ""))
    while isinstance(job.parents[node], ast.Attribute):
        node = job.parents[node]
    parent = job.parents[node]
    called = isinstance(parent, ast.Call) and parent.func is node
    decorator = parent if called else node
    if decorator in getattr(job.parents[decorator], "decorator_list", ()):
        text.surround(text.start(node), text.end(node), "", ".as_decorator_with" if called else ".as_decorator", 1)


def _edit_dynamic_import(job: Job, root: ast.Name, scope: Scope) -> None:
    node: ast.expr = root
    while isinstance(job.parents[node], ast.Attribute):
        node = job.parents[node]
    call = job.parents[node]
    if not isinstance(call, ast.Call) or call.func is not node or not call.args or job.is_skipped(call):
        return
    function, given = job.names.dotted(node, scope) or root.id, call.args[0]
    if function not in _IMPORTERS or not isinstance(given, ast.Constant) or not isinstance(given.value, str):
        return
    found = resolve(given.value) if job.context.is_torch(given.value) else None
    start = job.text.start(given)
    if found and found.why_marked and not function.endswith("find_spec"):
        placeholder = job.runtime(job.mark(found.name, found.why_marked, start), scope, call)
        job.text.replace(job.text.start(node), job.text.end(node), placeholder)
    elif found and found.path:
        job.record(found.name, "runtime", start)
        job.text.replace(start, job.text.end(given), job.text.of(given).replace(given.value, found.path))


def _edit_quoted_types(job: Job) -> None:
    text = job.text
    for scope in job.outline.scopes:
        pending: list[ast.expr] = list(scope.annotations)
        pending += [each for each in scope.subscripts if getattr(each.value, "id", "") in ("Optional", "Union")]
        seen = set()
        while pending:
            node = pending.pop()
            if isinstance(node, ast.Subscript):
                head = getattr(node.value, "id", None) or getattr(node.value, "attr", "")
                given = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
                pending += given[: {"Literal": 0, "Annotated": 1}.get(head)]
            elif isinstance(node, ast.BinOp):
                pending += [node.left, node.right]
            elif isinstance(node, (ast.List, ast.Tuple)):
                pending += node.elts
            elif isinstance(node, ast.Constant) and isinstance(node.value, str) and node not in seen:
                seen.add(node)
                for match in _QUOTED_NAME.finditer(text.data, text.start(node), text.end(node)):
                    if not job.is_skipped(node):
                        _edit_quoted_name(job, match[0].decode(), match.start(), scope, node.lineno)


def _edit_quoted_name(job: Job, written: str, start: int, scope: Scope, line: int) -> None:
    root, dot, rest = written.partition(".")
    origin = job.names.origin(root, scope, line)
    dotted = origin.name + dot + rest if origin else ""
    found = resolve(dotted) if job.context.is_torch(dotted) else None
    if not origin or not found or (meaning := new_meaning(job, origin)) == PLACEHOLDER:
        return
    is_tensor = found.name == "torch.Tensor"
    if found.why_marked and not is_tensor:
        job.mark(found.name, found.why_marked, start)
        job.text.replace(start, start + len(written), "object")
        return
    path = (TENSOR_TYPE if is_tensor else found.path) + dotted[len(found.written) :]
    job.record(found.name, "paddle" if is_tensor else "runtime", start)
    if meaning + dot + rest != path:
        instead_of = replaceable(job, origin)
        job.text.replace(start, start + len(written), job.spell(path, scope, line, instead_of))

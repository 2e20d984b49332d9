"""Editing each use of a name that comes from torch."""

from __future__ import annotations

import ast
import re
from typing import NamedTuple

from paddleport_mappings import TENSOR_TYPE, Resolution, resolve
from paddleport_mappings.index import is_runtime_module, torch_name
from paddleport_mappings.libraries import RUNTIME
from paddleport_mappings.rows import Call, Plain

from .dynamic_imports import STARTS, edit_dynamic_import
from .job import Job
from .meanings import PLACEHOLDER, new_meaning, replaceable
from .name_queries import edit_name_queries
from .names import Origin
from .scopes import Scope
from .strings import edit_quoted_types
from .usage import callee, is_pattern

_HAS_FIELDS = re.compile("dataclass|NamedTuple")
_IS = re.compile(rb"[\s)]*(is(\s+not)?)[\s(]*")


class Use(NamedTuple):
    origin: Origin
    found: Resolution
    # The chain of attributes from the local name up to the last part of the torch name.
    root: ast.expr
    node: ast.expr
    scope: Scope


def edit_torch_names(job: Job) -> None:
    uses, others = find_uses(job)
    for use in uses:
        if not job.is_skipped(use.node):
            edit_use(job, use)
    edit_strings(job, others, any(_passes_module(job, use) for use in uses))


def _passes_module(job: Job, use: Use) -> bool:
    parent = job.parents[use.node]
    is_inspected = getattr(getattr(parent, "func", None), "id", "") in ("getattr", "hasattr")
    return is_runtime_module(use.found.path) and getattr(parent, "attr", "__name__") == "__name__" and not is_inspected


def edit_strings(job: Job, others: list[tuple[ast.Name, Scope]], passes_modules: bool = False) -> None:
    edit_name_queries(job, passes_modules)
    for node, scope in others:
        edit_dynamic_import(job, node, scope)
    if job.names.imported or job.names.star_modules:
        edit_quoted_types(job)


def find_uses(job: Job) -> tuple[list[Use], list[tuple[ast.Name, Scope]]]:
    """The uses of torch's names, and the other names that may start an import by a string."""
    names, roots = job.names, job.context.roots
    through_modules = {name.rpartition(".")[0] for name in job.context.origins}
    watched = {
        variable.name
        for variable, name in names.imported.items()
        if name.partition(".")[0] in roots
        or name.startswith(("importlib", "pytest.importorskip", RUNTIME))
        or any(f"{module}.".startswith(f"{name}.") for module in through_modules)
    }
    uses, others = [], []
    for scope in job.outline.scopes:
        for node in scope.loads:
            if node.id in watched or node.id in STARTS or names.star_modules:
                if use := _find_use(job, node, scope):
                    uses.append(use)
                else:
                    others.append((node, scope))
    skipped = [use for use in uses if job.is_skipped(use.node)]
    job.kept_imports |= {use.origin.variable for use in skipped if use.origin.variable}
    return uses, others


def _find_use(job: Job, local: ast.Name, scope: Scope) -> Use | None:
    origin = job.names.origin(local.id, scope, local.lineno)
    if not origin:
        return None
    chain: list[tuple[str, ast.expr]] = [(origin.name, local)]
    while isinstance(parent := job.parents[chain[-1][1]], ast.Attribute):
        name, is_read = f"{chain[-1][0]}.{parent.attr}", isinstance(parent.ctx, ast.Load)
        if is_read and (passed_on := job.names.member(chain[-1][0], parent.attr)) != name:
            origin, name, chain = Origin(passed_on, None), passed_on, []
        chain.append((name, parent))
        if not is_read:
            break
    found = resolve(chain[-1][0]) if job.context.is_torch(chain[-1][0]) else None
    if found or origin.name.startswith(RUNTIME):
        job.claimed.update(node for _, node in chain)
    if not found:
        return None
    root = chain[0][1]
    return Use(origin, found, root, next((node for name, node in chain if name == found.written), root), scope)


def edit_use(job: Job, use: Use) -> None:
    node, found, start = use.node, use.found, job.text.start(use.node)
    if found.name == "torch.Tensor":
        _edit_tensor_class(job, use)
    elif found.why_marked:
        _mark_use(job, use)
    elif isinstance(row := found.row, Plain) and not _is_imported_by_name(job, use) and _is_plain(job, use, row):
        job.record(found.name, "paddle", start)
        _respell(job, use, found.paddle_path(row))
    else:
        job.record(found.name, "runtime", start)
        _respell(job, use, found.path)
    if use.scope.category == "class" and _would_become_method(job, use):
        job.text.surround(start, job.text.end(node), "staticmethod(", ")", job.text.end(node) - start + 1)


def _would_become_method(job: Job, use: Use) -> bool:
    """As a class attribute, a function written in C is not passed `self`. Its counterpart in Python would be."""
    parent = job.parents[use.node]
    while isinstance(parent, (ast.IfExp, ast.BoolOp)):
        parent = job.parents[parent]
    owner, known = use.scope.node, torch_name(use.found.name)
    heading = (*owner.decorator_list, *owner.bases) if isinstance(owner, ast.ClassDef) else ()
    # The default of a dataclass's or a named tuple's field ends up on the instance.
    if isinstance(parent, ast.AnnAssign) and any(_HAS_FIELDS.search(job.text.of(each)) for each in heading):
        return False
    return isinstance(parent, (ast.Assign, ast.AnnAssign)) and known is not None and known.category == "builtin"


def _is_imported_by_name(job: Job, use: Use) -> bool:
    """A function imported by name, as in `from torch import cat`, is the runtime's wherever it is used."""
    return use.node is use.root and new_meaning(job, use.origin).startswith(RUNTIME)


def _is_plain(job: Job, use: Use, row: Plain) -> bool:
    call = job.parents[use.node]
    if not isinstance(getattr(use.node, "ctx", None), ast.Load):
        return False
    if not row.when:
        return True
    if not isinstance(call, ast.Call) or call.func is not use.node:
        return False
    bindings = job.inference.bind(use.found.name, call, use.scope)
    keywords = frozenset(each.arg or "**" for each in call.keywords)
    return bool(bindings) and all(row.when.holds(Call(each.arguments, keywords, each.complete)) for each in bindings)


def _respell(job: Job, use: Use, path: str) -> None:
    """Make the use refer to `path`. No edit is needed if the converted import already binds the name to it."""
    meaning = new_meaning(job, use.origin)
    if meaning and use.origin.name.startswith(f"{use.found.written}."):
        return  # imported from a module that a function hides: the name is already bound to that function's attribute
    if job.is_replaced(use.origin.name, use.origin.variable) and use.node is not use.root:
        meaning = ""  # a name `torch` that has to stay is not used as a stand-in for the runtime
    if meaning + use.found.written.removeprefix(use.origin.name) != path:
        spelled = job.spell(path, use.scope, use.root.lineno, replaceable(job, use.origin))
        job.text.replace(job.text.start(use.node), job.text.end(use.node), spelled)


def is_used_as_type(job: Job, use: Use) -> bool:
    node: ast.AST = use.node
    while isinstance(job.parents[node], (ast.Tuple, ast.List)):
        node = job.parents[node]
    parent = job.parents[node]
    if isinstance(parent, ast.Call):
        return getattr(parent.func, "id", "") in ("isinstance", "cast") and node is not parent.func
    if isinstance(parent, ast.Attribute):
        return not isinstance(parent.ctx, ast.Load)
    is_annotation = node is getattr(parent, "annotation", None) or node is getattr(parent, "returns", None)
    return is_annotation or isinstance(parent, (ast.arg, ast.Subscript, ast.BinOp, ast.Compare, ast.MatchClass))


def _edit_tensor_class(job: Job, use: Use) -> None:
    """`torch.Tensor` as a type becomes `paddle.Tensor`.

    Calling it, subclassing it or taking a method needs the runtime's.
    """
    if isinstance(parent := job.parents[use.node], ast.Compare):
        _compare_by_equality(job, parent)
    if is_used_as_type(job, use):
        job.record("torch.Tensor", "paddle", job.text.start(use.node))
        _respell(job, use, TENSOR_TYPE)
    elif use.found.why_marked:
        _mark_use(job, use)
    else:
        job.record("torch.Tensor", "runtime", job.text.start(use.node))
        _respell(job, use, use.found.path)


def _compare_by_equality(job: Job, compare: ast.Compare) -> None:
    """`is` becomes `==`: a variable may hold the runtime's class, which equals Paddle's but is another object."""
    left, right = compare.left, compare.comparators[0]
    if not any(callee(each) == "type" or getattr(each, "attr", "") == "__class__" for each in (left, right)):
        gap = _IS.fullmatch(job.text.data, job.text.end(left), job.text.start(right))
        if gap and not all(each in job.claimed for each in (left, right)):
            job.text.replace(*gap.span(1), "!=" if gap[2] else "==")


def _mark_use(job: Job, use: Use) -> None:
    text, node = job.text, use.node
    if new_meaning(job, use.origin) != PLACEHOLDER:
        stored = not isinstance(getattr(node, "ctx", None), ast.Load)
        call = job.mark(use.found.name, use.found.why_marked, text.start(node))
        instead_of = replaceable(job, use.origin)
        if is_pattern(job, node):
            call = use.found.name.partition(".")[2]  # a pattern cannot hold a call; this name fails when reached
        spelled = job.spell(f"{RUNTIME}.{call}", use.scope, node.lineno, instead_of)
        text.replace(text.start(node), text.end(node), spelled + (f".{getattr(node, 'attr', '')}" if stored else ""))
    while isinstance(job.parents[node], ast.Attribute):
        node = job.parents[node]
    if role := _role_of_placeholder(job, node):
        text.surround(text.start(node), text.end(node), "", f".{role}", 1)


def _role_of_placeholder(job: Job, node: ast.expr) -> str:
    """The placeholder's attribute for a use that must not raise: as a decorator, in `except`, or in `hasattr`."""
    parent = job.parents[node]
    called = isinstance(parent, ast.Call) and parent.func is node
    decorator = parent if called else node
    if decorator in getattr(job.parents[decorator], "decorator_list", ()):
        return "as_decorator_with" if called else "as_decorator"
    if isinstance(parent, ast.Call):
        if called:
            return "as_wrapper" if _is_decorator_applied_by_hand(job, parent) else ""
        is_inspection = (getattr(parent.func, "id", ""), len(parent.args)) in (("hasattr", 2), ("getattr", 3))
        return "as_empty" if is_inspection and parent.args[0] is node else ""
    catcher = job.parents[parent] if isinstance(parent, ast.Tuple) else parent
    return "as_class" if isinstance(catcher, ast.ExceptHandler) else ""


def _is_decorator_applied_by_hand(job: Job, call: ast.Call) -> bool:
    """A decorator applied by hand: `return wrap(f)`, or `f = wrap(f)`."""
    user = job.parents[call]
    user = job.parents[user] if isinstance(user, ast.IfExp) and user.test is not call else user
    if call.keywords or len(call.args) != 1 or not isinstance(given := call.args[0], ast.Name):
        return False
    return isinstance(user, ast.Return) or given.id in (
        getattr(each, "id", "") for each in getattr(user, "targets", ())
    )

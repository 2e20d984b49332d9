"""Calls that import a module, patch one or ask for a package's version, by a string."""

from __future__ import annotations

import ast

from paddleport_mappings import resolve
from paddleport_mappings.libraries import RUNTIME, SUPPLIED
from paddleport_mappings.rows import Plain

from .job import Job
from .scopes import Scope

_IMPORTERS = (
    "importlib.import_module",
    "importlib.util.find_spec",
    "importlib.__import__",
    "__import__",
    "pytest.importorskip",
)
_PATCHERS = ("unittest.mock.patch", "mock.patch", "mocker.patch", "monkeypatch.setattr")
# Each reader of package metadata, and the runtime's function that stands for it.
_METADATA_READERS = {
    f"{module}.{name}": name if name == "packages_distributions" else f"package_{name}"
    for module in ("importlib.metadata", "importlib_metadata")
    for name in ("version", "metadata", "distribution", "packages_distributions")
}
# The names that such a call may start with, whatever the file imports.
STARTS = {name.partition(".")[0] for name in (*_IMPORTERS, *_PATCHERS, *_METADATA_READERS)} | {"patch"}


def edit_dynamic_import(job: Job, root: ast.Name, scope: Scope) -> None:
    node: ast.expr = root
    while isinstance(job.parents[node], ast.Attribute):
        node = job.parents[node]
    call = job.parents[node]
    if not isinstance(call, ast.Call) or call.func is not node or job.is_skipped(call):
        return
    function = job.names.dotted(node, scope) or job.text.of(node)
    if function in _METADATA_READERS:
        _edit_metadata_reader(job, call, _METADATA_READERS[function], scope)
    elif call.args:
        _edit_name(job, call, function, scope)


def _edit_metadata_reader(job: Job, call: ast.Call, reader: str, scope: Scope) -> None:
    given = next(iter((*call.args, *(each.value for each in call.keywords))), None)
    if isinstance(given, ast.Constant):
        may_be_torch = given.value in ("torch", "torchvision")
    else:
        may_be_torch = may_name_torch(job, given, scope) if given else job.holds_torch_tensors
    if may_be_torch:
        job.text.replace(job.text.start(call.func), job.text.end(call.func), job.runtime(reader, scope, call))


def _edit_name(job: Job, call: ast.Call, function: str, scope: Scope) -> None:
    given = call.args[0]
    literal = given.value if isinstance(given, ast.Constant) and isinstance(given.value, str) else None
    if literal is None:
        if function in _IMPORTERS and may_name_torch(job, given, scope):
            start, end = job.text.start(given), job.text.end(given)
            job.text.surround(start, end, job.runtime("module_name", scope, call) + "(", ")", end - start + 1)
    elif function in (*_IMPORTERS, *_PATCHERS) and job.context.is_torch(literal):
        _edit_torch_name(job, call, function, literal, scope)


def _edit_torch_name(job: Job, call: ast.Call, function: str, name: str, scope: Scope) -> None:
    text, given, found = job.text, call.args[0], resolve(name)
    patches = function in _PATCHERS
    if found.why_marked and not patches and not function.endswith("find_spec"):
        placeholder = job.runtime(job.mark(found.name, found.why_marked, text.start(given)), scope, call)
        text.replace(text.start(call.func), text.end(call.func), placeholder)
    # A patch of a name that becomes plain Paddle is left to fail, because patching the runtime would have no effect.
    elif found.path and not (patches and isinstance(found.row, Plain)):
        job.record(found.name, "runtime", text.start(given))
        respelled = text.of(given).replace(found.written if patches else name, found.path, 1)
        text.replace(text.start(given), text.end(given), respelled)


def may_name_torch(job: Job, name: ast.expr, scope: Scope) -> bool:
    """Whether a computed name may be torch's, in a file that has to do with torch."""
    if not job.holds_torch_tensors or isinstance(name, ast.Starred):
        return False
    if isinstance(name, ast.Call) and job.names.dotted(name.func, scope).startswith(RUNTIME):
        return False
    while isinstance(name, ast.BinOp) or (isinstance(name, ast.JoinedStr) and name.values):
        name = name.left if isinstance(name, ast.BinOp) else name.values[0]
    prefix = str(name.value) if isinstance(name, ast.Constant) else ""
    return any(library.startswith(prefix.partition(".")[0] or prefix) for library in SUPPLIED)

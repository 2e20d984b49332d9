"""torch's names where no call shows how they are used: looked up by a string, or bound by an import that stays."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from paddleport_mappings.native import RULES, rules, usual_name
from paddleport_mappings.native.rules import parse_call
from paddleport_mappings.rows import Call

from ..job import Job
from ..scopes import Variable
from ..usage import callee
from .calls import is_same_function

_SEARCHED = ("torch", "torch.nn", "torch.nn.functional", "torch.nn.init", "torch.optim", "torch.optim.lr_scheduler")
# By the name of each helper.
NAMESPACES = {module.replace(".", "_") + "_names": module for module in _SEARCHED}
# For the test after an import that may fail, as in `if fft is None`.
MODULES = {f"torch{name}": f"paddle{name}" for name in (".fft", ".linalg", ".nn", ".amp")}
_FIELD = re.compile(r"\{[^}]*\}|%[sd]")
_LEAST_LETTERS = 3


def helper_for(name: str, parent: ast.AST, node: ast.expr) -> str:
    """The helper's name, if this is a module in which a member is looked up by name."""
    is_searched = callee(parent) in ("getattr", "vars") and parent.args[0] is node  # type: ignore[attr-defined]
    is_searched = is_searched or getattr(parent, "attr", "") == "__dict__"
    return next((helper for helper, module in NAMESPACES.items() if module == name and is_searched), "")


def _unconditional(name: str, runtime_families: frozenset[str] = frozenset()) -> Iterator[str]:
    """What may be written for a name that is called elsewhere, with any arguments."""
    use = Call({}, frozenset({"**"}), complete=False, is_called=False, runtime_families=runtime_families)
    for rule in RULES[name]:
        try:
            holds = rule.write and not rule.write.startswith("=") and all(each.holds(use) for each in rule.when)
        except KeyError:  # it asks about an argument
            continue
        if holds and not rule.write.endswith(")"):
            yield rule.write
        elif holds and is_same_function(name, rule.write):
            yield parse_call(rule.write).callee


def native_import(job: Job, name: str, variable: Variable) -> tuple[str, str] | None:
    """For an imported name that has to stay bound, as after `try: from torch.x import f`, `except: f = None`.

    Gives the module, and the member that is taken from it or "".
    """
    if not job.context.native or job.may_be_evaluated(variable):
        return None
    families = frozenset(dict(job.context.native.traits.runtime_families))
    if name in MODULES:  # each use of a member is spelled anew
        return (MODULES[name], "") if variable in job.names.imported and not families else None
    name = usual_name(name)
    module, _, member = next(_unconditional(name, families) if name in RULES else iter(()), "").rpartition(".")
    source = module if module == "paddle.io" else rules.MODULES.get(module)
    if not source:
        return None
    job.record(name, "helper" if module == "helpers" else "paddle", job.text.start(variable.bindings[0][0]))  # type: ignore[arg-type]
    return source, member


def members(module: str, strings: set[str]) -> dict[str, str]:
    """A string may be a pattern, such as "Conv{}d"."""
    patterns = (_FIELD.split(each) for each in strings if _FIELD.search(each))
    spelled = [r"\w*".join(map(re.escape, each)) for each in patterns if len("".join(each)) >= _LEAST_LETTERS]
    names = sorted(name.rpartition(".")[2] for name in RULES if name.rpartition(".")[0] == module)
    named = (name for name in names if name in strings or any(re.fullmatch(each, name) for each in spelled))
    return {name: written for name in named if (written := next(_unconditional(f"{module}.{name}"), ""))}

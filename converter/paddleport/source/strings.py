"""The few strings that are code: quoted types, and the labels of `f"{x=}"`."""

from __future__ import annotations

import ast
import bisect
import re

from paddleport_mappings import TENSOR_TYPE, resolve
from paddleport_mappings.rows import Call

from .job import Job
from .meanings import PLACEHOLDER, new_meaning, replaceable
from .project import NativeContext
from .scopes import Scope

_QUOTED_NAME = re.compile(rb"(?<![\w.])[A-Za-z_]\w*(?:\.\w+)*")
_LABEL_END = re.compile(rb"([\s)]*)=\s*(?=[!:}])")


def edit_quoted_types(job: Job) -> None:
    text = job.text
    for scope in job.outline.scopes:
        pending: list[ast.expr] = [each for each in scope.annotations if type(each) is not ast.Name]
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


def _native_type(name: str, context: NativeContext) -> str:
    from paddleport_mappings.native import RULES, usual_name

    families = frozenset(dict(context.traits.runtime_families))
    use = Call({}, frozenset(), True, is_called=False, is_type=True, is_annotation=True, runtime_families=families)
    names = (each for each in RULES.get(usual_name(name), ()) if re.fullmatch(r"[\w.]+", each.write))
    return next((each.write for each in names if all(condition.holds(use) for condition in each.when)), "")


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
    if job.context.native and not is_tensor and (native := _native_type(found.name, job.context.native)):
        from paddleport_mappings.native.rules import MODULES

        module, _, rest = native.partition(".")
        job.record(found.name, "paddle", start)
        job.text.replace(start, start + len(written), f"{job.module(MODULES[module], scope, line)}.{rest}")
        return
    path = (TENSOR_TYPE if is_tensor else found.path) + dotted[len(found.written) :]
    job.record(found.name, "paddle" if is_tensor else "runtime", start)
    if meaning + dot + rest != path:
        instead_of = replaceable(job, origin)
        job.text.replace(start, start + len(written), job.spell(path, scope, line, instead_of))


def keep_labels(job: Job) -> None:
    """`f"{x.max()=}"` prints its own source, so once that is edited the label has to be written out."""
    text = job.text
    labelled = [(node, end) for node in job.outline.formatted if (end := _LABEL_END.match(text.data, text.end(node)))]
    edited = sorted(edit.start for edit in text.edits) if labelled else []
    for node, end in labelled:
        if bisect.bisect_left(edited, text.start(node)) < bisect.bisect_right(edited, text.end(node)):
            brace = text.data.rindex(b"{", 0, text.start(node))
            label = text.between(brace + 1, end.end()).replace("{", "{{").replace("}", "}}")
            text.replace(brace, brace, label)
            text.replace(end.end(1), end.end(), "!r" * (text.data[end.end()] == ord("}")))

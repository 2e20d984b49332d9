"""From text to converted text: parse, walk, edit names, tensors and imports, and splice."""

from __future__ import annotations

import ast
import contextlib
import gc
import itertools
from collections.abc import Iterator

from .abridging import abridged
from .evaluated import edit_evaluated_text
from .imports import ImportEditor, keep_skipped_imports
from .job import Job
from .members import edit_members
from .operators import edit_operators
from .other_functions import edit_other_functions
from .parsing import check_output, compiler_error, parse
from .project import ModuleContext
from .result import Conversion
from .scopes import Outline
from .strings import keep_labels
from .text import SourceText
from .torch_names import edit_torch_names


def convert_source(text: str, module: ModuleContext | None = None, doctests: bool = True) -> Conversion:
    """Convert one module. `module` tells of the project around it; without it the text stands alone."""
    conversion = _convert([text], context := module or ModuleContext())[0]
    if doctests and ">>> " in text and not context.native:
        from .doctests import convert_doctests

        conversion.text = convert_doctests(text, conversion.text, context, convert_cells)
    return conversion


def convert_cells(cells: list[str], module: ModuleContext | None = None) -> list[Conversion]:
    """Convert a notebook's code cells as one module. The lines of each cell's uses count from that cell's start."""
    converted = _convert([cell + "\n" for cell in cells], module or ModuleContext()) if cells else []
    for each in converted:
        each.text = each.text.removesuffix("\n")
    return converted


@contextlib.contextmanager
def _collector_paused() -> Iterator[None]:
    """Building a syntax tree sets off collections that find nothing, and that would double the time."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


@_collector_paused()
def _convert(cells: list[str], context: ModuleContext) -> list[Conversion]:
    source = "".join(cells)
    tree = parse(source)
    if not context.may_get_tensors and not any(root in source for root in context.roots):
        return [Conversion(cell) for cell in cells]
    text, outline = SourceText(source), Outline(tree)
    boundaries = [0, *itertools.accumulate(len(cell.encode()) for cell in cells)]
    job = Job(text, outline, context)
    if not _is_skipped_file(text, tree):
        keep_skipped_imports(job)
        _edit(job)
        keep_labels(job)
        ImportEditor(job, boundaries[:-1]).edit()
    outline.release()
    first_lines = [text.line_at(start) for start in boundaries[:-1]]
    converted = [Conversion(new, is_native=bool(context.native)) for new in text.edited(boundaries)]
    if context.native and text.edits:
        from .native.devices import keeping_default_device

        for each in converted:
            each.text = keeping_default_device(each.text, context.native.traits.habits)
    if context.native and text.edits and len(cells) == 1:
        from .native.import_order import in_order

        converted[0].text = in_order(source, converted[0].text)
    cell = 0
    for use in sorted(job.uses, key=lambda use: (use.line, use.column)):
        while cell + 1 < len(cells) and first_lines[cell + 1] <= use.line:
            cell += 1
        converted[cell].uses.append(use._replace(line=use.line - first_lines[cell] + 1) if cell else use)
    if text.edits and (context.native or compiler_error(abridged(text, tree))):
        check_output(source, "".join(each.text for each in converted))
    return converted


def _edit(job: Job) -> None:
    if job.context.native:
        from .native.editor import NativeEditor

        NativeEditor(job, job.context.native).edit()
        return
    edit_torch_names(job)
    if job.holds_torch_tensors:
        edit_members(job)
        edit_operators(job)
        edit_other_functions(job)
        edit_evaluated_text(job)


def _is_skipped_file(text: SourceText, tree: ast.Module) -> bool:
    """A skip comment on a line of its own before the first statement, which a docstring is not."""
    if not text.skipped_lines:
        return False
    body = tree.body[ast.get_docstring(tree, clean=False) is not None :]
    first = min((node.lineno for node in (*body[:1], *getattr(body and body[0], "decorator_list", ()))), default=0)
    line = min(text.skipped_lines)
    return line < first and text.data[text.line_start(line) :].lstrip().startswith(b"#")

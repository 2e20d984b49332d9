"""Numbers and branches that differ because they come from the process or the machine, and not from the conversion."""

from __future__ import annotations

import ast
import re
import sys
import traceback
from collections.abc import Iterator
from types import CodeType
from typing import Any

from .findings import Verdict
from .instrumenting import Where
from .loading import ProjectFiles
from .statements import IMPORT_HANDLER, Statement, own_expressions, targets

Name = tuple[str, ...]

_OF_THE_MACHINE = re.compile(
    r"""id|hash|getp?pid|get_ident|data_ptr|fileno|getsockname|getsizeof|getrefcount|gc|psutil|getrusage|tracemalloc
    |disk_usage|stat|isdir|isfile|is_dir|is_file|getcwd|__file__|environ|getenv|find_spec|__version__
    |getsource|device_count|current_device|get_device\w*|\w*memory_(allocated|reserved)|mem_get_info|is_cuda|is_cpu
    |\w*is_(\w+_)?(available|supported)|get_\w+_capability|__module__|(f_|tb_)?lineno""",
    re.VERBOSE,
)
# The two frameworks' objects, classes and modules have other members, and in another order.
_MEMBERS = re.compile("__dict__|vars|dir|globals|getmembers|__mro__|mro|getmro|__bases__|__subclasses__")
# Smaller numbers are too common to be recognised in a function's arguments.
_LEAST_RECOGNISED = 17


def _walks_members(node: ast.AST) -> bool:
    if not isinstance(node, (ast.For, ast.comprehension)):
        return False
    # A variable may be called `dir` or `vars` too, so those count only where they are called.
    words = (
        getattr(each, "attr", "") or getattr(getattr(each, "func", None), "id", "") for each in ast.walk(node.iter)
    )
    return any(map(_MEMBERS.fullmatch, words))


def _has_member_comprehension(node: ast.AST) -> bool:
    return any(_walks_members(inner) for each in own_expressions(node) for inner in ast.walk(each))


def _asks_the_machine(statement: Statement) -> bool:
    for node in (inner for each in own_expressions(statement.node) for inner in ast.walk(each)):
        word = getattr(node, "attr", None) or getattr(node, "id", None) or getattr(node, "value", None)
        if word in ("type", "index") and getattr(getattr(node, "value", None), "attr", None) == "device":
            return True
        # A bare `exists` is a common helper for `is not None`.
        if isinstance(word, str) and (_OF_THE_MACHINE.fullmatch(word) or getattr(node, "attr", "") == "exists"):
            return True
    return False


def _names(file: str, scope: str, node: ast.AST, is_read: bool) -> Iterator[Name]:
    """Variables are told apart by their function. Attributes and functions are known by their name alone."""
    for each in ast.walk(node):
        if isinstance(each, ast.Attribute) and (is_read or isinstance(each.ctx, ast.Store)):
            yield (each.attr,)
        elif isinstance(each, ast.Name) and is_read:
            yield from ((file, scope, each.id), (file, "", each.id), (each.id,))
        elif isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store):
            yield file, scope, each.id


class Excuses:
    """Tracks values that may differ. So may the variables that they are assigned to, and equal numbers elsewhere."""

    def __init__(self, files: ProjectFiles) -> None:
        self._files = files
        self._names: set[Name] = set()
        self._files_read: set[str] = set()
        # For each pair of torch's number and Paddle's that differed.
        self.verdicts: dict[tuple[complex, complex], Verdict] = {}
        # The statements inside an excused branch.
        self.statements: set[tuple[str, int]] = set()
        self._member_loops: dict[str, set[int]] = {}
        self._source_readers: set[CodeType] = set()
        sys.addaudithook(self._note_source_reader)

    def _note_source_reader(self, event: str, arguments: tuple[Any, ...]) -> None:
        """A function that reads the project's own source text finds other lines there once it is converted."""
        if event == "open" and str(arguments[0]).endswith(".py") and arguments[1] == "r":
            code = sys._getframe(1).f_code
            if code.co_filename in self._files.loaded and code.co_name not in ("<module>", "main"):
                self._source_readers.add(code)

    def _is_reading_source(self) -> bool:
        return any(frame.f_code in self._source_readers for frame, _ in traceback.walk_stack(sys._getframe()))

    def numbers(self) -> list[list[float]]:
        """The pairs that are no divergence. They may turn up again in a saved file."""
        return [[a.real, b.real] for (a, b), verdict in self.verdicts.items() if verdict is not Verdict.DIVERGES]

    def is_in_loop_over_members(self, file: str, number: int) -> bool:
        """Such a statement runs another number of times on each side, so its runs cannot be paired."""
        if file not in self._member_loops:
            found = self._files.statements(file)
            loops = [each.node for each in found if _walks_members(each.node) or _has_member_comprehension(each.node)]
            inside = {id(inner) for loop in loops for inner in (ast.walk(loop) if _walks_members(loop) else [loop])}
            self._member_loops[file] = {index for index, each in enumerate(found) if id(each.node) in inside}
        return number in self._member_loops[file]

    def _reads_excused_argument(self, statement: Statement) -> bool:
        """As in a function that formats a number of bytes."""
        excused = {actual for _, actual in self.numbers() if abs(actual) >= _LEAST_RECOGNISED}
        frames = (frame for frame, _ in traceback.walk_stack(sys._getframe()))
        if not excused or not (frame := next((f for f in frames if f.f_code.co_filename in self._files.loaded), None)):
            return False
        read = {getattr(node, "id", "") for each in own_expressions(statement.node) for node in ast.walk(each)}
        values = (frame.f_locals.get(name) for name in read & set(frame.f_code.co_varnames[: frame.f_code.co_argcount]))
        return any(type(value) in (int, float) and value in excused for value in values)

    def _read_file(self, file: str) -> None:
        """Marks the names that hold an answer of the machine.

        It may be an object, which differs only in a later statement.
        """
        self._files_read.add(file)
        for statement in filter(_asks_the_machine, self._files.statements(file)):
            for target in targets(statement.node):
                self._names.update(_names(file, statement.scope, target, False))

    def cover(self, where: Where, pair: tuple[complex, complex] | None = None) -> bool:
        file, statement = where[0], self._files.statements(where[0])[where[1]]
        if file not in self._files_read:
            self._read_file(file)
        read = (name for each in own_expressions(statement.node) for name in _names(file, statement.scope, each, True))
        is_inside = where[2] == IMPORT_HANDLER or where[:2] in self.statements
        is_known = pair is not None and self.verdicts.get(pair) is Verdict.OF_THE_MACHINE
        is_own = is_inside or is_known or _asks_the_machine(statement) or self._is_reading_source()
        if not is_own and self._names.isdisjoint(read) and not self._reads_excused_argument(statement):
            return False
        self.pass_on(where, pair)
        return True

    def pass_on(self, where: Where, pair: tuple[complex, complex] | None = None) -> None:
        file, found = where[0], self._files.statements(where[0])
        statement = found[where[1]]
        nodes = statement.block if where[2] == IMPORT_HANDLER else [statement.node]
        inside = {id(inner) for node in nodes for inner in ast.walk(node)}
        self._names.update(name for node in nodes for name in _names(file, statement.scope, node, False))
        if any(isinstance(each.node, ast.Return) and id(each.node) in inside for each in found):
            self._names.add((statement.scope.rpartition(".")[2],))
        if not pair:
            self.statements.update((file, number) for number, each in enumerate(found) if id(each.node) in inside)
        elif not all(number in (0, 1) for number in pair):  # truth values are too common to be recognised again
            self.verdicts[pair] = Verdict.OF_THE_MACHINE

"""Numbers and branches that differ because they come from the process or the machine, and not from the conversion."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from .findings import Verdict
from .instrumenting import Where
from .loading import ProjectFiles
from .statements import IMPORT_HANDLER, Statement, own_expressions

_OF_THE_MACHINE = """id hash getpid getppid get_ident data_ptr fileno getsockname getsizeof getrefcount gc psutil
getrusage tracemalloc disk_usage stat exists isdir isfile is_dir is_file getcwd __file__ environ getenv find_spec
__version__ is_available device_count is_cuda"""


def _names(file: str, scope: str, node: ast.AST, is_read: bool) -> Iterator[tuple[str, ...]]:
    for each in ast.walk(node):
        if isinstance(each, (ast.Name, ast.Attribute)) and (is_read or isinstance(each.ctx, ast.Store)):
            if isinstance(each, ast.Attribute):
                yield (each.attr,)
            else:
                yield from [(file, scope, each.id), *[(file, "", each.id), (each.id,)] * is_read]


class Excuses:
    """An excused value passes its excuse on, by the names that it is given and by its value."""

    def __init__(self, files: ProjectFiles) -> None:
        self._files = files
        self._names: set[tuple[str, ...]] = {(name,) for name in _OF_THE_MACHINE.split()}
        # For each pair of torch's number and Paddle's that differed.
        self.verdicts: dict[tuple[complex, complex], Verdict] = {}
        # The statements inside an excused branch.
        self.statements: set[tuple[str, int]] = set()

    def numbers(self) -> list[list[float]]:
        """The pairs that are no divergence. They may turn up again in a saved file."""
        return [[a.real, b.real] for (a, b), verdict in self.verdicts.items() if verdict is not Verdict.DIVERGES]

    def cover(self, where: Where, pair: tuple[complex, complex] | None = None) -> bool:
        file, statement = where[0], self._files.statements(where[0])[where[1]]
        read = (name for each in own_expressions(statement.node) for name in _names(file, statement.scope, each, True))
        is_inside = where[2] == IMPORT_HANDLER or where[:2] in self.statements
        is_known = pair is not None and self.verdicts.get(pair) is Verdict.OF_THE_MACHINE
        if not is_inside and not is_known and self._names.isdisjoint(read):
            return False
        self.pass_on(where, pair)
        return True

    def pass_on(self, where: Where, pair: tuple[complex, complex] | None = None) -> None:
        file, found = where[0], self._files.statements(where[0])
        statement: Statement = found[where[1]]
        nodes = statement.block if where[2] == IMPORT_HANDLER else [statement.node]
        inside = {id(inner) for node in nodes for inner in ast.walk(node)}
        self._names.update(name for node in nodes for name in _names(file, statement.scope, node, False))
        if any(isinstance(each.node, ast.Return) and id(each.node) in inside for each in found):
            self._names.add((statement.scope.rpartition(".")[2],))
        if pair:
            self.verdicts[pair] = Verdict.OF_THE_MACHINE
        else:
            self.statements.update((file, number) for number, each in enumerate(found) if id(each.node) in inside)

"""Native output from a run: learning what each line receives, and moving back the lines that then differ."""

from __future__ import annotations

import ast
import copy
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from paddleport_mappings.native.traits import EVERYTHING, LAYERS, OPTIMIZERS

from .project.facts import Facts
from .results import Report
from .source.native.learned import CAUTIOUS, EXACT, TRUSTED, FileFacts, Statement, keyed_statements, own_nodes
from .source.text import SourceText
from .source.usage import callee
from .verify.alignment import Version
from .verify.api import Original
from .verify.outcome import Divergence, Verification

# Each round converts, and runs the output once.
_MOST_ROUNDS = 12
# Paddle's error advises this.
_FREED_GRAPH = "retain_graph=True"


class _File:
    """One file of the source, with the keys of its statements."""

    def __init__(self, path: Path) -> None:
        text = Version.read(path).text
        self.tree = ast.parse(text)
        self.statements = list(keyed_statements(self.tree, SourceText(text)))

    def keys_at(self, line: int) -> list[str]:
        def last_line(node: ast.stmt) -> int:
            return max((each.end_lineno or 0 for each in own_nodes(node)), default=node.lineno)

        return [key for key, node in self.statements if node.lineno <= line <= last_line(node)]

    def keys_of_function(self, line: int) -> list[str]:
        functions = (node for _, node in reversed(self.statements) if isinstance(node, ast.FunctionDef))
        around = next((each for each in functions if each.lineno <= line <= (each.end_lineno or 0)), None)
        inside = set(ast.walk(around)) if around else None
        return [key for key, node in self.statements if inside is None or node in inside]

    def facts(self, learned: dict[str, dict[tuple[int, ...], str]]) -> FileFacts:
        found: Any = {}
        for key, statement in self.statements:
            for number, node in enumerate(own_nodes(statement)):
                place = node.lineno, node.col_offset, node.end_lineno, node.end_col_offset
                for table in ("values", "inputs"):
                    if words := learned[table].get(place):  # type: ignore[arg-type]
                        found.setdefault(key, {}).setdefault(table, {})[str(number)] = words
        for (line,), flags in learned["flags"].items():
            for key in self.keys_at(line):
                found.setdefault(key, {})["flags"] = sorted({*found.get(key, {}).get("flags", ()), *flags.split()})
        return found  # type: ignore[no-any-return]


class _Search:
    """The smallest retreat that makes the output verify: a line, the layer it calls, its function, a family, all."""

    def __init__(self, source: Path, learned: dict[str, Any]) -> None:
        self._source, self._layers = source, learned["layers"]
        by_file: dict[str, Any] = {}
        for table in ("values", "inputs", "flags"):
            for file, *place, words in learned[table]:
                tables = by_file.setdefault(file, {"values": {}, "inputs": {}, "flags": {}})
                tables[table][tuple(place)] = words
        self._files = {file: _File(source / file) for file in by_file if file}
        self.facts = Facts(True, {file: each.facts(by_file[file]) for file, each in self._files.items()})

    def _steps(self, divergence: Divergence) -> Iterator[tuple[str, list[str], int]]:
        path = divergence.original and Path(divergence.original.path).relative_to(self._source).as_posix()
        lines = [(path, divergence.original.line)] if divergence.original and path in self._files else []
        made = self._layers.get(divergence.module or "")
        lines = [*([tuple(made[:2])] if made and divergence.is_in_layer else []), *lines]
        for level in (CAUTIOUS, EXACT):
            for file, line in lines:
                yield file, self._files[file].keys_at(line), level
        for level in (CAUTIOUS, EXACT):
            for file, line in lines[-1:]:
                yield file, self._files[file].keys_of_function(line), level

    def retreat(self, divergence: Divergence) -> bool:
        """Whether there was a step left to take."""
        if divergence.kind in ("parameter", "setting") and OPTIMIZERS not in self.facts.runtime_families:
            self.facts.runtime_families[OPTIMIZERS] = divergence.text
            return True
        if divergence.kind in ("gradient", "form") and self._raise(self._writes_through_views(), EXACT, divergence):
            return True
        if _FREED_GRAPH in divergence.text and self._raise(self._backward_passes(), CAUTIOUS, divergence):
            return True
        for file, keys, level in self._steps(divergence):
            if self._raise([self.facts.files[file].setdefault(key, {}) for key in keys], level, divergence):
                return True
        return False

    def _writes_through_views(self) -> list[Statement]:
        """Paddle loses their gradients, which shows only later, in the backward pass."""
        statements = (each for file in self.facts.files.values() for each in file.values())
        return [each for each in statements if "rewritten" in each.get("flags", ())]

    def _backward_passes(self) -> list[Statement]:
        """Paddle frees all of the graph, and torch only what was saved. The next pass through it shows that."""
        return [
            self.facts.files[path].setdefault(key, {})
            for path, file in self._files.items()
            for key, statement in file.statements
            if any(callee(each) == "backward" for each in own_nodes(statement))
        ]

    @staticmethod
    def _raise(statements: list[Statement], level: int, divergence: Divergence) -> bool:
        pending = [each for each in statements if each.get("level", TRUSTED) < level]
        for each in pending:
            each |= {"level": level, "found": divergence.text}
        return bool(pending)

    def retreat_widely(self, divergence: Divergence) -> bool:
        family = next((each for each in (LAYERS, EVERYTHING) if each not in self.facts.runtime_families), None)
        self.facts.runtime_families |= {family: divergence.text} if family else {}
        return bool(family)


def _place(divergence: Divergence) -> Any:
    return divergence.original and (divergence.original.path, divergence.original.line), divergence.test


def convert_with_run(source: Path, original: Original, write: Callable[[Facts], Report]) -> Report:
    """`write` converts with these facts."""
    search = _Search(source, original.learned)
    # By the converted text, since many steps change none of it.
    verdicts: dict[str, Verification] = {}
    # By the line of the first divergence: the facts with which it was first met.
    first_met: dict[Any, Facts] = {}

    def attempt(facts: Facts) -> Report:
        report = write(facts)
        text = repr(sorted((each.path, each.digest) for each in report.files))
        report.verification = verdicts[text] = verdicts.get(text) or original.compare()
        return report

    while (found := (report := attempt(search.facts)).verification) and found.divergences:
        first = first_met.setdefault(_place(found.divergences[0]), copy.deepcopy(search.facts))
        places = {_place(each): each for each in found.divergences if len(verdicts) < _MOST_ROUNDS}
        if not any([*map(search.retreat, places.values())]) and not search.retreat_widely(found.divergences[0]):
            return attempt(first)  # exact output differs there too, so nothing was gained by retreating
    return report

"""What one file needs to know of the project around it. Files are read only when a question needs them."""

from __future__ import annotations

import functools
import hashlib
import itertools
import json
import posixpath
import re
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from paddleport_mappings.index import torch_name
from paddleport_mappings.libraries import HELPERS, ROOTS, RUNTIME, library_of

from .parsing import parse
from .result import UnreadableSource
from .scopes import Outline

if TYPE_CHECKING:
    from paddleport_mappings.native.traits import Traits

    from .native.learned import FileFacts

# Stands for any module of the project, where only "not a tensor" matters.
PROJECT_MODULE = "<module>"
# On the import that a file without torch gets. It tells the next run that no tensor starts there.
MAY_GET_TENSORS_COMMENT = "  # tensors may reach this file"
_MAX_HOPS = 200
_as_text = functools.partial(json.dumps, default=sorted, sort_keys=True)
_NEVER_LIBRARIES = {"", "__main__", "numpy", "paddle", RUNTIME, *sys.stdlib_module_names}

_IMPORTED = re.compile(r"import\b[ \t]*(\((?:[^)#]|#[^\r\n]*[\r\n])*\)|(?:[\w.,* \t]|\\\r?\n)+)")
_BEFORE_IMPORT = re.compile(r"(?:^|[;:])\s*(?:from\s+([\w.]+)\s+)?$")
_ALIAS = re.compile(r"#[^\r\n]*|([\w.*]+)(?:\s+as\s+(\w+))?")


class NativeContext(NamedTuple):
    traits: Traits
    # What a run showed of this file.
    facts: FileFacts


@dataclass(frozen=True)
class ModuleContext:
    # For a file that does not import torch: whether converted code may pass tensors to it.
    may_get_tensors: bool = False
    # Names taken from the project, as written (".layers.nn"), that are really torch's ("torch.nn") or are modules.
    origins: Mapping[str, str] = field(default_factory=dict)
    # Packages that would count as torch's, but are the project's own or are to be kept.
    left_alone: frozenset[str] = frozenset()
    # Installed modules that the mappings do not list, and that were found to need torch.
    need_torch: frozenset[str] = frozenset()
    # None for exact output.
    native: NativeContext | None = None

    @property
    def roots(self) -> frozenset[str]:
        """The packages in which a name may be torch's."""
        return ROOTS.union(name.partition(".")[0] for name in self.need_torch)

    @property
    def fingerprint(self) -> str:
        facts = self.may_get_tensors, sorted(self.origins.items()), sorted(self.left_alone), sorted(self.need_torch)
        native = self.native and (_digest_of(self.native.traits), _as_text(self.native.facts))
        return hashlib.sha256(repr((facts, native)).encode()).hexdigest()[:16]

    def is_torch(self, name: str) -> bool:
        """Whether a dotted name is torch's, or belongs to a library that needs torch."""
        return _is_torch(name, self.need_torch, self.left_alone)


@functools.lru_cache(maxsize=1)
def _digest_of(traits: Traits) -> str:
    """They are the same for every file of a project, and may hold thousands of names."""
    return hashlib.sha256(_as_text(traits).encode()).hexdigest()


@functools.lru_cache(maxsize=8192)
def _is_torch(name: str, need_torch: frozenset[str], left_alone: frozenset[str]) -> bool:
    return (bool(library_of(name)) or _is_under(name, need_torch)) and not _is_under(name, left_alone)


def _is_under(name: str, modules: frozenset[str]) -> bool:
    return any(f"{name}.".startswith(f"{module}.") for module in modules)


class _Import(NamedTuple):
    module: str  # as written, with its leading dots; "" for a plain `import`
    name: str
    bound: str
    written: str


def _join(module: str, name: str) -> str:
    return f"{module}.{name}" if module.strip(".") else module + name


def _is_runtime(name: str) -> bool:
    return name.partition(".")[0] == RUNTIME


def _scan(text: str) -> Iterator[_Import]:
    """Everything that looks like an import, which includes examples in docstrings."""
    at = 0
    while (start := text.find("import", at)) >= 0:  # several times as fast as a search for the pattern
        tail = _IMPORTED.match(text, start)
        at = tail.end() if tail else start + 1
        line = text[max(start - 300, 0) : start].rpartition("\n")[2].rpartition("\r")[2]
        if tail and (head := _BEFORE_IMPORT.search(line)):
            for name, alias in _ALIAS.findall(tail[1]):
                if name:
                    yield _Import(head[1] or "", name, alias or name, _join(head[1] or "", name))


def _closure(start: Iterable[str], neighbours: Mapping[str, set[str]]) -> set[str]:
    reached = set(start)
    pending = list(reached)
    while pending:
        new = neighbours.get(pending.pop(), set()) - reached
        reached |= new
        pending += new
    return reached


class ProjectIndex:
    def __init__(
        self,
        paths: Iterable[str],
        read: Callable[[str], str],
        package: str = "",
        keep_imports: Iterable[str] = (),
        needs_torch: Callable[[str], bool] = lambda module: False,
        native: Callable[[str], NativeContext | None] = lambda path: None,
    ) -> None:
        self._native = native
        self._read = read
        self._needs_torch = needs_torch
        self._package = package
        self._paths = list(paths)
        # A module's place is its path with no suffix.
        self._files: dict[str, str] = {}
        for path in sorted(self._paths, key=lambda path: path.endswith(".py")):
            place = posixpath.splitext(self._place(path))[0]
            if path.endswith((".py", ".pyi")):
                self._files[place.removesuffix("/__init__")] = path
        # Folders that hold a top-level package, such as src/, may be on the import path.
        self._packages = {
            place for place, path in self._files.items() if posixpath.basename(path).startswith("__init__.")
        }
        self._roots = sorted({"", "src", *map(posixpath.dirname, self._packages)} - self._packages)
        # The project's own module or folder may also be installed.
        self._names = {part for place in self._files for part in place.split("/")}
        self._keep = frozenset(keep_imports)
        self._imports = functools.cache(lambda path: list(_scan(self._text(path))))
        self.context = functools.cache(self._find_context)
        self._base_context = functools.cache(self._find_base_context)
        self._bases = functools.cache(self._find_bases)
        self._folder = functools.cache(lambda path: self._place(path).rpartition("/")[0])
        self._file_from = functools.cache(self._find_file)
        self._origin = functools.cache(self._find_origin)
        self._exports = functools.cache(self._find_exports)
        self._module_names = functools.cache(self._parse_module_names)

    def _find_context(self, path: str) -> ModuleContext:
        base = self._base_context(path)
        reach = self._uses_torch(path) or not self._holds_no_torch_code(path)
        native = self._native(path)
        # einops has a backend for Paddle.
        left_alone = base.left_alone | ({"einops"} if native else set())
        return ModuleContext(reach, dict(self._origins(path)), left_alone, base.need_torch, native)

    def _holds_no_torch_code(self, path: str) -> bool:
        """For a file that does not import torch.

        Any file may be passed a tensor, so it is left alone only when that is ruled out.
        """
        if posixpath.basename(path) == "setup.py" and "setup(" in self._text(path):
            return True  # pip runs it where the runtime cannot be imported
        return path in self._paddle_only_files

    def _uses_paddle(self, path: str) -> bool:
        roots = {each.written.partition(".")[0] for each in self._imports(path)}
        return not roots.isdisjoint(("paddle", HELPERS)) and not self._uses_torch(path)

    def _uses_torch(self, path: str) -> bool:
        base = self._base_context(path)
        written = [each.written for each in self._imports(path)]
        was_converted = (count := sum(map(_is_runtime, written))) > 0 and count > self._text(path).count(
            MAY_GET_TENSORS_COMMENT
        )
        return was_converted or any(map(base.is_torch, written))

    def _place(self, path: str) -> str:
        return f"{self._package}/{path}" if self._package else path

    def _text(self, path: str) -> str:
        try:
            return self._read(path)
        except (OSError, ValueError, SyntaxError, UnreadableSource):  # reported when that file itself is converted
            return ""

    def _find_base_context(self, path: str) -> ModuleContext:
        roots = {each.written.partition(".")[0] for each in self._imports(path)} - {"torch"}
        own = {root for root in ROOTS & self._names if self._file(root, path, siblings=False)}
        unlisted = roots - ROOTS - _NEVER_LIBRARIES - self._names
        imported = (each.written for each in self._imports(path) if each.written.partition(".")[0] in unlisted)
        modules = {module for name in imported for module in itertools.accumulate(name.split("."), _join)}
        return ModuleContext(left_alone=self._keep | own, need_torch=frozenset(filter(self._needs_torch, modules)))

    def _find_bases(self, folder: str, siblings: bool) -> list[str]:
        """Where an absolute import is looked for. A script finds its siblings, and often adds a folder above it."""
        above = [folder]
        while above[-1]:
            above.append(posixpath.dirname(above[-1]))
        bases = [*(base for base in above if siblings or base not in self._packages), *self._roots]
        return [f"{base}/" if base else "" for base in dict.fromkeys(bases)]

    def _file(self, module: str, importer: str, siblings: bool = True) -> str:
        """The project's file that `importer` means by a module's name, or ""."""
        return self._file_from(module, self._folder(importer), siblings)

    def _find_file(self, module: str, folder: str, siblings: bool) -> str:
        name = module.lstrip(".")
        tail = name.replace(".", "/")
        if name == module:
            if name.partition(".")[0] in ("torch", RUNTIME):
                return ""
            return next(filter(None, (self._files.get(base + tail) for base in self._bases(folder, siblings))), "")
        for _ in range(len(module) - len(name) - 1):
            folder = folder.rpartition("/")[0]
        return self._files.get(f"{folder}/{tail}".strip("/"), "")

    @functools.cached_property
    def _paddle_only_files(self) -> set[str]:
        """The files that imports connect with hand-written Paddle code or native output, and not with torch code."""
        paddles = [path for path in self._paths if "paddle" in self._text(path) and self._uses_paddle(path)]
        if not paddles:
            return set()
        imported, importers = defaultdict(set), defaultdict(set)
        for path in self._paths:
            for each in self._imports(path):
                if each.written.partition(".")[0] not in self._names and not each.written.startswith("."):
                    continue
                if file := self._file(each.written, path) or self._file(each.module or each.name, path):
                    imported[path].add(file)
                    importers[file].add(path)
        torchs = filter(self._uses_torch, self._paths)
        return _closure(_closure(paddles, importers), imported) - _closure(_closure(torchs, importers), imported)

    def _origins(self, path: str) -> Iterator[tuple[str, str]]:
        text = functools.cache(lambda: self._text(path))
        words = functools.cache(lambda: set(re.findall(r"\w+", text())))
        for each in self._imports(path):
            if each.name == "*":
                file = self._file(each.module, path)
                named, starred = self._exports(file) if file else ({}, [])
                for name in words() if starred else words() & named.keys():
                    if not name.startswith("_") and (origin := self._origin(file, name)):
                        yield _join(each.module, name), origin
            elif file := self._file(each.written, path):
                yield each.written, PROJECT_MODULE
                for name in set(re.findall(rf"{re.escape(each.bound)}\.(\w+)", text())):
                    if origin := self._origin(file, name):
                        yield _join(each.written, name), origin
            elif each.module and (file := self._file(each.module, path)) and (origin := self._origin(file, each.name)):
                yield each.written, origin

    def _find_exports(self, file: str) -> tuple[dict[str, list[tuple[str, _Import]]], list[str]]:
        """The imports that may give a module's names, its star imports followed; and torch's modules among those."""
        named, starred, files = defaultdict(list), [], [file]
        for source in files:
            for each in self._imports(source):
                if each.name != "*":
                    named[each.bound.partition(".")[0]].append((source, each))
                elif library_of(each.module) == "torch":
                    starred.append(each.module)
                elif (more := self._file(each.module, source)) and more not in files:
                    files.append(more)
        return named, starred

    def _find_origin(self, file: str, name: str, tried: set[tuple[str, str]] | None = None, depth: int = 0) -> str:
        """The torch name that a module of the project passes on under `name`, or ""."""
        tried = set() if tried is None else tried
        if (file, name) in tried:
            return ""
        tried.add((file, name))
        named, starred = self._exports(file)
        for source, each in named.get(name, ()):
            origin = each.written if each.module or each.bound != each.name else name
            if not self._base_context(source).is_torch(origin) and not _is_runtime(origin):
                further = each.module and depth < _MAX_HOPS and self._file(each.module, source)
                origin = self._find_origin(further, each.name, tried, depth + 1) if further else ""
            if origin and self._module_names(source).get(name) and self._module_names(file).get(name, True):
                return origin
        for module in starred:
            if (known := torch_name(f"{module}.{name}")) and known.starred and name not in self._module_names(file):
                return f"{module}.{name}"
        return ""

    def _parse_module_names(self, file: str) -> dict[str, bool]:
        """Each global of a module, and whether one import is all that binds it."""
        try:
            outline = Outline(parse(self._text(file)))
        except UnreadableSource:
            return {}
        aliases = {alias for statement, _ in outline.imports for alias in statement.names}
        return {
            name: all(node in aliases for node, _ in variable.bindings)
            for name, variable in outline.module.variables.items()
        }

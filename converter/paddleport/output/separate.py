"""Converting into an output folder, again only what has changed."""

from __future__ import annotations

import contextlib
import errno
import importlib.util
import os
import stat
import sys
from collections.abc import Iterator
from pathlib import Path

from paddleport_mappings.libraries import RUNTIME

from ..formats.python import with_package_locator
from ..project.converting import Progress, convert_files, inputs_of
from ..project.project import Project
from ..results import NOT_WRITTEN, TORCH_LEFT, UNREADABLE, FileResult, Finding, Report
from .folder import OutputFolder, read_small, stamp
from .manifest import digest
from .runtime_copy import locators, runtime_files


def _converter_fingerprint() -> str:
    specs = (importlib.util.find_spec(name) for name in ("paddleport", "paddleport_mappings"))
    stamps = []
    for spec in specs:
        for folder, folders, names in os.walk(os.path.dirname(str(spec and spec.origin))):
            folders[:] = sorted(set(folders) - {"__pycache__"})
            stamps += [(name, os.stat(os.path.join(folder, name)).st_mtime_ns) for name in sorted(names)]
    return digest(repr((sys.version, stamps)).encode())


@contextlib.contextmanager
def _reporting(result: FileResult) -> Iterator[None]:
    """One file that cannot be read or written does not end the run, but a full disk does."""
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise
        result.findings.append(Finding(result.path, 1, 1, NOT_WRITTEN, f"not written: {error.strerror}"))


class SeparateOutput:
    def __init__(self, project: Project, source: Path, root: Path, file_name: str, force: bool) -> None:
        """`file_name` is the output's name where the source is one file."""
        self._project, self._file_name = project, file_name
        self.report = Report(output=root, is_native=project.settings.native, notes=project.native_notes)
        self.report.notes += project.library_notes
        self._folder = OutputFolder(root, source, force, self.report.notes)
        self._converter = _converter_fingerprint()
        self._is_package = not file_name and "__init__.py" in project.tree.files
        self._copies_runtime = False

    def _destination(self, path: str) -> str:
        return self._file_name if self._file_name and path not in self._project.library_files else path

    def write(self, with_diff: bool, progress: Progress | None) -> Report:
        try:
            self._convert(with_diff, progress)
            self._add_helpers()
            self._add_locators()
            self._add_requirements()
            if not self._file_name:
                self._copy_links_and_folders()
            self._remove_stale()
        finally:
            self._folder.manifest.save()
        return self.report

    def _remove_stale(self) -> None:
        tree, copies_runtime = self._project.tree, self._copies_runtime
        unread = tuple(f"{folder}/" if folder != "." else "" for folder in tree.unreadable)

        def is_gone(path: str) -> bool:
            if path.startswith(f"{RUNTIME}/"):  # a package of an earlier runtime could hide a module of this one
                return copies_runtime or (self._project.settings.native and not self._file_name)
            is_ours = not self._file_name and self._folder.is_from_this_source(path)
            return is_ours and path not in tree.files and not path.startswith(unread)

        self._folder.remove_stale(is_gone)

    def _reuse(self, path: str) -> bool:
        """Take the last run's result, if neither the output nor anything that it depends on has changed."""
        destination = self._destination(path)
        entry = self._folder.manifest.entries.get(destination, {})
        try:
            if "inputs" not in entry or not (data := read_small(self._project.tree.files[path])):
                return False
            if not self._folder.is_up_to_date(destination, f"{self._converter} {inputs_of(self._project, path, data)}"):
                return False
            result = FileResult(**entry["result"])
            result.findings = [Finding(*each) for each in result.findings]
        except (OSError, KeyError, TypeError):  # a damaged entry only costs converting the file again
            return False
        self._take(result)
        return True

    def _take(self, result: FileResult) -> None:
        """The runtime is copied when the first file needs it, while the others are still being converted."""
        self.report.files.append(result)
        if result.imports_runtime and not self._copies_runtime and self._project.settings.runtime == "copy":
            self._copies_runtime = True
            self._copy_runtime()

    def _convert(self, with_diff: bool, progress: Progress | None) -> None:
        project = self._project
        pending = [path for path in project.paths if with_diff or not self._reuse(path)]
        package_init = None
        for result, data, inputs in convert_files(project, pending, with_diff, progress):
            self._take(result)
            if self._is_package and result.path == "__init__.py":
                package_init = result, data  # depends on whether any other file needs the runtime
            elif self._put(result, data) and inputs:
                entry = self._folder.note_inputs(self._destination(result.path), f"{self._converter} {inputs}")
                entry["result"] = vars(result) | {"diff": ""}
        if package_init:
            result, data = package_init
            if self._copies_runtime or project.libraries or any(each.helpers for each in self.report.files):
                data = with_package_locator(data or Path(project.tree.files[result.path]).read_bytes())
            self._put(result, data)

    def _put(self, result: FileResult, data: bytes | None) -> bool:
        """Whether the output now holds exactly what this run produced."""
        source, path = self._project.tree.files[result.path], self._destination(result.path)
        findings = list(result.findings)
        with _reporting(result):
            if data is None:
                self._folder.put_copy(path, source, result)
            else:
                self._folder.put_bytes(path, data, stat.S_IMODE(os.stat(source).st_mode), result)
        return result.findings == findings

    def _copy_runtime(self) -> None:
        for path, source in runtime_files().items():
            if not self._folder.is_up_to_date(path, inputs := stamp(source)):
                with open(source, "rb") as file:
                    if self._add_support(path, file.read()):
                        self._folder.note_inputs(path, inputs)

    def _add_helpers(self) -> None:
        facts, root = self._project.facts, self._folder.root
        if names := {name for each in self.report.files for name in each.helpers}:
            from ..helpers import FILE, helpers_of

            # Files that were converted one by one into this folder may need others.
            entries = self._folder.manifest.entries.values() if self._file_name else ()
            names |= {name for entry in entries for name in entry.get("result", {}).get("helpers", ())}
            text = helpers_of(self._project, names, is_whole=not self._file_name)
            self._add_support(FILE, text.encode(), mergeable=True)
        if self._project.settings.native or facts.is_native:
            facts.is_native = self._project.settings.native
            facts.write(root)

    def _add_locators(self) -> None:
        project, results = self._project, [] if self._file_name else list(self.report.files)
        files = project.tree.files
        for path, data in locators(results, files, project.libraries, self._copies_runtime, self._is_package):
            self._add_support(path, data)

    def _add_requirements(self) -> None:
        if self._project.libraries:
            from ..formats.library_requirements import FILE, whole_list

            self._add_support(FILE, whole_list(self._project), mergeable=True)

    def _add_support(self, path: str, data: bytes, mergeable: bool = False) -> bool:
        """Whether it was put there. A file of the project's own keeps its place."""
        if not self._file_name and path in self._project.tree.files:
            return False
        with _reporting(result := FileResult(path)):
            self._folder.put_bytes(path, data, None, result, mergeable)
        self.report.files += [result] * bool(result.findings)
        return not result.findings

    def _copy_links_and_folders(self) -> None:
        tree = self._project.tree
        for path, source in tree.links.items():
            self.report.files.append(result := FileResult(path))
            with _reporting(result):
                self._folder.put_copy(path, source, result)
            link = os.path.normpath(os.path.join(os.path.dirname(path), os.readlink(source)))
            is_code = path.endswith(".py") or os.path.isfile(os.path.join(source, "__init__.py"))
            if is_code and (os.path.isabs(link) or link.startswith("..")):
                message = "this symlink leads to code outside the output, which is not converted"
                result.findings.append(Finding(path, 1, 1, TORCH_LEFT, message))
        for path, source in tree.folders.items():
            with _reporting(result := FileResult(path)):
                target = os.path.dirname(self._folder.target(f"{path}/."))
                os.chmod(target, stat.S_IMODE(os.stat(source).st_mode) | stat.S_IRWXU)  # the next run must get in
            self.report.files += [result] * bool(result.findings)
        for path, reason in tree.unreadable.items():
            self.report.files.append(
                FileResult(path, findings=[Finding(path, 1, 1, UNREADABLE, f"not copied: {reason}")])
            )
        by_reason: dict[str, list[str]] = {}
        for path, reason in sorted(tree.skipped.items()):
            if not self._project.library_of(path):
                by_reason.setdefault(reason, []).append(path)
        for reason, paths in by_reason.items():
            more = f" and {len(paths) - 3} more" if len(paths) > 3 else ""
            self.report.notes.append(f"Skipped {', '.join(paths[:3])}{more} ({reason})")

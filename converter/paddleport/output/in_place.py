"""Converting files where they are, if git can bring them back."""

from __future__ import annotations

import os
import stat
from pathlib import Path

from paddleport_mappings.libraries import RUNTIME

from ..errors import CannotStart
from ..formats.python import with_package_locator
from ..project.converting import Progress, convert_files
from ..project.project import Project
from ..results import Report
from .atomic import write_bytes
from .folder import read_small
from .runtime_copy import locators, runtime_files


def _new_contents(project: Project, report: Report, with_diff: bool, progress: Progress | None) -> dict[str, bytes]:
    contents = {}
    for result, data, _ in convert_files(project, project.paths, with_diff, progress):
        report.files.append(result)
        if data is None and result.path in project.library_files:
            data = Path(project.tree.files[result.path]).read_bytes()
        if data is not None:
            contents[result.path] = data
    needed = project.settings.runtime == "copy" and any(file.imports_runtime for file in report.files)
    helpers = {name for file in report.files for name in file.helpers}
    is_package = "__init__.py" in project.tree.files and bool(needed or project.libraries or helpers)
    if helpers:
        from ..helpers import FILE, helpers_of

        existing = Path(project.tree.files[FILE]).read_text("utf-8") if FILE in project.tree.files else ""
        contents[FILE] = helpers_of(project, helpers, existing).encode()
    if is_package:
        contents["__init__.py"] = with_package_locator(
            contents.get("__init__.py") or (project.root / "__init__.py").read_bytes()
        )
    support = [(path, Path(source).read_bytes()) for path, source in runtime_files().items()] if needed else []
    support += locators(report.files, project.tree.files, project.libraries, needed, is_package)
    return contents | {path: data for path, data in support if path not in project.tree.files}


def write_in_place(project: Project, force: bool, with_diff: bool, progress: Progress | None) -> Report:
    report, root = Report(project.root, is_native=project.settings.native, notes=project.native_notes), project.root
    contents = _new_contents(project, report, with_diff, progress)
    present = {path for path in contents if os.path.lexists(os.path.join(root, path))}
    runtime = [path for path in contents if path.startswith(f"{RUNTIME}/")]
    if runtime and (root / RUNTIME).is_symlink():
        raise CannotStart(f"{root / RUNTIME} is a symlink; remove it, or use --runtime installed")
    # A package of an earlier runtime would hide the module that has taken its place.
    packages = (f"{path.removesuffix('.py')}/__init__.py" for path in runtime)
    stale = [path for path in packages if path not in contents and (root / path).is_file()]
    replaced = sorted(path for path in present if read_small(os.path.join(root, path)) != contents[path])
    if (replaced or stale) and not force:
        from .git import unrecoverable

        if lost := unrecoverable(root, replaced + stale):
            raise CannotStart(
                f"nothing was changed, because git has no copy of {', '.join(lost[:5])}"
                f"{f' and {len(lost) - 5} more' * (len(lost) > 5)}; `git add` first, or use --force"
            )
    # Support files come first, so that an interrupted run leaves converted files that work.
    added = sorted(contents.keys() - present)
    for path in (*added, *replaced):
        target = root / path
        target.parent.mkdir(parents=True, exist_ok=True)
        write_bytes(str(target), contents[path], stat.S_IMODE(target.stat().st_mode) if path in present else None)
    for path in stale:
        (root / path).unlink()
    if added:
        names = sorted({f"{RUNTIME}/" if path.startswith(f"{RUNTIME}/") else path for path in added}, key=len)
        report.notes.append(f"Added {', '.join(names[:5])}{' and more' * (len(names) > 5)}; commit them with your code")
    return report

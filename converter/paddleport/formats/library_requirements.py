"""The requirements of an output that holds converted libraries: the libraries are removed, and their own are added."""

from __future__ import annotations

import codecs
import re
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from ..results import FileResult
from . import requirements

if TYPE_CHECKING:
    from ..project.libraries import Library
    from ..project.project import Project

FILE = "requirements.txt"


def _parsed(text: str) -> Requirement | None:
    try:
        return Requirement(re.split(r"\s(?:#|--|\\)", text)[0].strip())
    except InvalidRequirement:
        return None


def _converted(libraries: Sequence[Library]) -> dict[str, list[str]]:
    """Each converted distribution, and its requirements."""
    found = (distribution for library in libraries for distribution in library.distributions)
    return {canonicalize_name(each.name): each.requires or [] for each in found}


def needs(libraries: Sequence[Library], wanted: Iterable[Requirement] | None = None) -> list[str]:
    """What must be installed for these libraries, with the extras that `wanted` names. By default, for all of them."""
    converted, seen = _converted(libraries), set()
    found: dict[tuple[str, str], Requirement] = {}
    pending = [*(map(Requirement, converted) if wanted is None else wanted)]
    for each in pending:
        name = canonicalize_name(each.name)
        if name not in converted:
            merged = found.setdefault((name, str(each.marker)), each)
            merged.specifier &= each.specifier
            merged.extras |= each.extras
        for extra in sorted({"", *each.extras}) if name in converted else ():
            if (name, extra) not in seen:
                seen.add((name, extra))
                pending += filter(None, (_for_extra(text, extra) for text in converted[name]))
    return sorted(map(str, found.values()), key=lambda text: (not re.match(r"torch\b", text), text.lower()))


def _for_extra(text: str, extra: str) -> Requirement | None:
    requirement = Requirement(text)
    if "extra" not in str(requirement.marker):  # a marker about the platform is for the installer to decide
        return None if extra else requirement
    applies, requirement.marker = requirement.marker and requirement.marker.evaluate({"extra": extra}), None
    return requirement if applies else None


def _exchange(listed: Sequence[str], libraries: Sequence[Library], is_main: bool) -> tuple[list[int], list[str]]:
    """The positions to remove from a list of requirements, and the lines to add.

    The main list gets those of every library.
    """
    converted, parsed = _converted(libraries), list(map(_parsed, listed))
    leaving = {at: each for at, each in enumerate(parsed) if each and canonicalize_name(each.name) in converted}
    wanted = [*leaving.values(), *map(Requirement, converted if is_main else ())]
    present = {canonicalize_name(each.name) for each in parsed if each and (each.specifier or each.url)}
    entering = [each for each in needs(libraries, wanted) if canonicalize_name(Requirement(each).name) not in present]
    return list(leaving), [each for each in entering if each not in map(str, parsed)]


def convert_list(data: bytes, result: FileResult, project: Project) -> bytes:
    encoding = "utf-16" if data.startswith(codecs.BOM_UTF16_LE) else "utf-8-sig" if data[:1] == b"\xef" else "latin-1"
    lines = re.findall(r"(?:\\\r?\n|[^\n])*\n|.+", data.decode(encoding))
    leaving, entering = _exchange(lines, project.converted_libraries, result.path == FILE)
    kept, newline = "".join(line for at, line in enumerate(lines) if at not in leaving), "\r\n"[b"\r" not in data :]
    if entering:
        kept += newline * (kept[-1:] not in "\n")
        kept += newline.join(["# What the converted libraries need", *entering, ""])
    return requirements.convert_list(kept.encode(encoding) if leaving or entering else data, result, project)


def convert_pyproject(data: bytes, result: FileResult, project: Project) -> bytes:
    import tomlkit

    encoding = "utf-8-sig" if data.startswith(codecs.BOM_UTF8) else "utf-8"
    data = requirements.convert_pyproject(data, FileResult(result.path), project)  # reports a file that is not valid
    document: Any = tomlkit.parse(data.decode(encoding))
    metadata = document.get("project", {})
    main = metadata.get("dependencies")
    groups = (*metadata.get("optional-dependencies", {}).values(), *document.get("dependency-groups", {}).values())
    for array in (main, *groups) if main is not None else groups:
        is_main = array is main and result.path == "pyproject.toml"
        leaving, entering = _exchange(list(map(str, array)), project.converted_libraries, is_main)
        for at in reversed(leaving):
            del array[at]
        array.extend(entering)
    return requirements.convert_pyproject(tomlkit.dumps(document).encode(encoding), result, project)


def whole_list(project: Project) -> bytes:
    """For a project that has no requirements.txt."""
    lines = ["# Written by paddleport: what the converted libraries need", "torch", *needs(project.converted_libraries)]
    return requirements.convert_list("\n".join([*lines, ""]).encode(), FileResult(FILE), project)

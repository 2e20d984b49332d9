"""Settings from `[tool.paddleport]` and from the caller."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, TypedDict

from ..errors import CannotStart


class Options(TypedDict, total=False):
    """What a caller may set. Lists add to those in pyproject.toml; other values replace them."""

    exclude: Sequence[str]
    with_packages: Sequence[str]
    keep_imports: Sequence[str]
    runtime: Literal["copy", "installed"] | None
    jobs: int | None
    native: bool | None


@dataclass(frozen=True)
class Settings:
    exclude: tuple[str, ...]
    with_packages: tuple[str, ...]
    keep_imports: tuple[str, ...]
    runtime: str
    jobs: int | None
    native: bool
    no_verify: tuple[str, ...]


def _is_list_of_text(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)


_KEYS = {
    "exclude": (_is_list_of_text, "a list of patterns"),
    "with": (_is_list_of_text, "a list of package names"),
    "keep-imports": (_is_list_of_text, "a list of package names"),
    "no-verify": (_is_list_of_text, "a list of files or lines, such as train.py:12"),
    "native": (lambda value: type(value) is bool, "true or false"),
    "runtime": (lambda value: value in ("copy", "installed"), '"copy" or "installed"'),
    "jobs": (lambda value: type(value) is int and value > 0, "a positive integer"),
}


def _table(file: Path) -> dict[str, Any]:
    if not file.is_file() or b"paddleport" not in file.read_bytes():
        return {}
    import tomlkit

    try:
        table = dict(tomlkit.parse(file.read_text("utf-8-sig")).unwrap().get("tool", {}).get("paddleport", {}))
    except (ValueError, TypeError, AttributeError, tomlkit.exceptions.TOMLKitError) as error:
        raise CannotStart(f"{file}: {error}") from None
    for key, value in table.items():
        if key not in _KEYS:
            raise CannotStart(f"{file}: [tool.paddleport] has no setting {key!r}; it has {', '.join(_KEYS)}")
        is_valid, expected = _KEYS[key]
        if not is_valid(value):
            raise CannotStart(f"{file}: [tool.paddleport] {key} must be {expected}, not {value!r}")
    return table


def load_settings(root: Path, options: Options) -> Settings:
    table = _table(root / "pyproject.toml")
    return Settings(
        exclude=(*table.get("exclude", ()), *options.get("exclude", ())),
        with_packages=tuple(dict.fromkeys((*table.get("with", ()), *options.get("with_packages", ())))),
        keep_imports=(*table.get("keep-imports", ()), *options.get("keep_imports", ())),
        runtime=options.get("runtime") or table.get("runtime", "copy"),
        jobs=options.get("jobs") or table.get("jobs"),
        native=bool(table.get("native") if options.get("native") is None else options["native"]),
        no_verify=tuple(table.get("no-verify", ())),
    )

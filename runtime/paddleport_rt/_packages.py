"""`importlib.metadata` for converted code. The runtime counts as the torch and torchvision that it follows."""

from __future__ import annotations

import importlib
import importlib.metadata
from pathlib import Path
from typing import Any

from ._by_name import module_name

_SUPPLIED = ("torch", "torchvision")


class _Supplied(importlib.metadata.Distribution):
    def __init__(self, name: str) -> None:
        version = importlib.import_module(module_name(name)).__version__
        self._texts = {"METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"}

    def read_text(self, filename: str) -> str | None:
        return self._texts.get(filename)

    def locate_file(self, path: Any) -> Any:
        return Path(__file__).parents[1] / path


def package_distribution(distribution_name: str) -> importlib.metadata.Distribution:
    is_supplied = distribution_name in _SUPPLIED
    return _Supplied(distribution_name) if is_supplied else importlib.metadata.distribution(distribution_name)


def package_version(distribution_name: str) -> str:
    is_supplied = distribution_name in _SUPPLIED
    return _Supplied(distribution_name).version if is_supplied else importlib.metadata.version(distribution_name)


def package_metadata(distribution_name: str) -> Any:
    return package_distribution(distribution_name).metadata


def packages_distributions() -> dict[str, list[str]]:
    return {**importlib.metadata.packages_distributions(), **{name: [name] for name in _SUPPLIED}}

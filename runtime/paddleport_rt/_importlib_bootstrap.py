"""Code that is not converted, such as pickle, Hydra and PyYAML, gets the runtime when it imports torch by a string.

An `import torch` statement, `find_spec("torch")` and `"torch" in sys.modules` are left alone. They are how libraries
such as SciPy ask whether they may run torch code, and theirs is not converted.

`warnings` skips the frames of a file with this name, so a warning at import still names the importer.
"""

from __future__ import annotations

import builtins
import importlib
import sys
import threading
from types import ModuleType
from typing import Any

from ._by_name import has_module, module_name

_PREFIXES = ("torch.", "torchvision.")
_lock = threading.Lock()


class _TemporaryEntry(ModuleType):
    """pickle and PyYAML read `sys.modules` after `__import__`. The entry lasts until they take a name from it."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._borrowers: set[int] = set()

    def __getattr__(self, name: str) -> Any:
        from .serialization import _loading
        from .serialization._tensors import Loader

        self._give_back()
        rebuilders = _loading._known_globals(Loader(lambda tensor, location: _loading._place(None, tensor, location)))
        path = f"{self.__name__}.{name}"
        return (
            rebuilders[path] if "._rebuild" in path or "._get_layout" in path else getattr(_load(self.__name__), name)
        )

    def _give_back(self) -> None:
        with _lock:
            self._borrowers.discard(threading.get_ident())
            if not self._borrowers and sys.modules.get(self.__name__) is self:
                del sys.modules[self.__name__]


def _lend(name: str) -> ModuleType:
    with _lock:
        lent = sys.modules.setdefault(name, _TemporaryEntry(name))
        lent._borrowers.add(threading.get_ident())
    return lent


def _is_ours(name: Any) -> bool:
    """Whether the name should give the runtime. It does not once the program has imported the real package."""
    if not (isinstance(name, str) and f"{name}.".startswith(_PREFIXES)):
        return False
    loaded = sys.modules.get(name.partition(".")[0])
    return loaded is None or type(loaded) is _TemporaryEntry


def _load(name: str) -> ModuleType:
    if not has_module(module_name(name)):
        raise ModuleNotFoundError(f"No module named {name!r} in paddleport's runtime", name=name)
    return importlib.import_module(module_name(name))


def install() -> None:
    machinery: Any = importlib._bootstrap
    python_import, python_by_name = builtins.__import__, machinery._gcd_import

    def __import__(name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0) -> Any:
        if level or "torch" not in name or not _is_ours(name):
            return python_import(name, globals, locals, fromlist, level)
        if globals is not None and (fromlist is None or (type(fromlist) is tuple and fromlist)):  # a statement
            for lent in [each for each in list(sys.modules.values()) if type(each) is _TemporaryEntry]:
                lent._give_back()
            return python_import(name, globals, locals, fromlist, level)
        module = _load(name)
        if fromlist:
            return module
        module = _lend(name)
        return _TemporaryEntry(name.partition(".")[0]) if "." in name else module

    # `importlib.import_module` calls this. Replacing `import_module` itself would miss modules that have already
    # imported it.
    def by_name(name: str, package: str | None = None, level: int = 0) -> ModuleType:
        if level and _is_ours(package):
            package = module_name(package)
        return _load(name) if not level and _is_ours(name) else python_by_name(name, package, level)

    builtins.__import__, machinery._gcd_import = __import__, by_name

"""How converted code stops where it cannot give torch's answer."""

from __future__ import annotations

import functools
import inspect
from typing import Any, NoReturn


class UnsupportedError(NotImplementedError):
    """Paddle cannot do here what torch does."""


def refuse(name: str, why: str) -> NoReturn:
    raise UnsupportedError(f"{name}: {why}")


class _MissingName(UnsupportedError, AttributeError):
    """`hasattr` answers False, and any other look-up stops as a mark does."""


_MissingName.__name__ = _MissingName.__qualname__ = UnsupportedError.__name__


def refuse_name(name: str) -> NoReturn:
    raise _MissingName(f"{name}: it has no counterpart here; rewrite this use in Paddle")


def _is_not_available() -> bool:
    return False


def _refusing_real_uses(placeholder: Any) -> Any:
    uses = "call setattr delattr setitem bool str format int float index len iter contains enter exit"
    for use in f"{uses} lt le gt ge neg add radd sub rsub mul rmul truediv rtruediv".split():
        setattr(placeholder, f"__{use}__", placeholder._refuse)
    return placeholder


@_refusing_real_uses
class Placeholder:
    """Can be imported, stored, extended and named in a type, so that its file loads. Any real use of it raises."""

    def __init__(self, name: str, why: str) -> None:
        vars(self)["_mark"] = name, why

    def _refuse(self, /, *args: Any, **kwargs: Any) -> NoReturn:
        refuse(*self._mark)

    def __getattr__(self, name: str) -> Any:
        if name == "_mark" or (name.startswith("__") and name != "__version__"):
            raise AttributeError(f"{': '.join(vars(self).get('_mark', ()))} (looking up {name})")
        return _is_not_available if name == "is_available" else Placeholder(*self._mark)

    def __instancecheck__(self, value: Any) -> bool:
        """Making an instance raises, so nothing is one."""
        return False

    def __subclasscheck__(self, cls: Any) -> bool:
        return getattr(cls, "_extends", None) is self

    def __repr__(self) -> str:
        return f"<unsupported {self._mark[0]}>"

    def __mro_entries__(self, bases: tuple[Any, ...]) -> tuple[type]:
        members = {"_extends": self, "__new__": self._refuse, "__init_subclass__": lambda *args, **kwargs: None}
        return (type("Unsupported", (), members),)

    def __getitem__(self, parameters: Any) -> Any:
        return self._refuse() if isinstance(parameters, (int, str, slice)) else self

    def __or__(self, other: Any) -> Any:
        return Any

    def __eq__(self, other: object) -> bool:
        # typing compares the members of a union; any other comparison wants the real value.
        is_type = isinstance(other, (type, Placeholder)) or type(other).__module__ in ("typing", "types")
        return self is other if is_type else self._refuse()

    def __hash__(self) -> int:
        return id(self)

    __ror__ = __or__

    def as_decorator(self, decorated: Any) -> Any:
        if isinstance(decorated, type):
            return self
        return functools.wraps(decorated)(lambda *args, **kwargs: self._refuse())

    def as_decorator_with(self, /, *args: Any, **kwargs: Any) -> Any:
        return self.as_decorator

    def as_wrapper(self, wrapped: Any) -> Any:
        return self.as_decorator(wrapped) if inspect.isfunction(wrapped) else self._refuse()

    @property
    def as_empty(self) -> object:
        """For `hasattr`, and `getattr` with a default: none of its members is here."""
        return object()

    @property
    def as_class(self) -> type:
        """For `except`, which takes only a real class."""
        return type("Unsupported", (Exception,), {})

    def as_import_error(self) -> ImportError:
        """For an import that its author guarded, so that the fallback runs."""
        return ModuleNotFoundError(": ".join(self._mark))


def is_marked(value: Any) -> bool:
    return isinstance(value, Placeholder)


def unsupported(name: str, why: str) -> Any:
    """What a marked use evaluates to."""
    return _is_not_available if name.endswith(".is_available") else Placeholder(name, why)

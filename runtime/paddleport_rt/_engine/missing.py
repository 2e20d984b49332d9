"""Stopping at whatever the engine lacks."""

from __future__ import annotations

from collections.abc import Callable
from types import ModuleType
from typing import Any, NoReturn

listeners: list[Callable[[str], object]] = []


class Unavailable(BaseException):
    """Not an Exception: the runtime catches those and falls back, which it should do only where real Paddle raises."""


def stop(what: str) -> NoReturn:
    text = f"the NumPy engine has no {what}; install paddleport[paddle] to check this"
    for listener in listeners:
        listener(text)
    raise Unavailable(text)


def stopping(what: str) -> Callable[..., NoReturn]:
    return lambda *args, **kwargs: stop(what)


class _MissingType(type):
    """A class, so that modules which import it, extend it or test for it still load."""

    what: str

    def __getattr__(cls, name: str) -> Any:
        if name.startswith("__") or Missing not in cls.__bases__:
            raise AttributeError(name)
        return missing(f"{cls.what}.{name}")

    def __call__(cls, *args: Any, **kwargs: Any) -> NoReturn:
        stop(cls.what)

    def __bool__(cls) -> bool:
        return stop(cls.what) if Missing in cls.__bases__ else True


class Missing(metaclass=_MissingType):
    def __new__(cls, *args: Any, **kwargs: Any) -> Any:  # unpickling and copying come here
        stop(cls.what)

    def __getitem__(self, key: Any) -> NoReturn:  # the runtime wraps that of Paddle's cache of programs
        stop(type(self).what)


def missing(what: str) -> Any:
    return _MissingType(what.rpartition(".")[2], (Missing,), {"what": what})


def base_class(what: str, *methods: str, bases: tuple[type, ...] = ()) -> type:
    """For a class that the runtime extends under a metaclass of its own. It has no instances."""
    return type(what, bases, dict.fromkeys(("__new__", *methods), stopping(what)))


class Namespace(ModuleType):
    """A module of Paddle's. What it was not given can be named, and not used."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return vars(self).setdefault(name, missing(f"{self.__name__}.{name}"))

"""The future that `jit.fork` and `Work.get_future` return. Their work is done by then."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any


@dataclass
class Future:
    result: Any

    def __class_getitem__(cls, item: Any) -> Any:
        return cls

    def wait(self) -> Any:
        return self.result

    value = wait

    def done(self) -> bool:
        return True

    def then(self, callback: Callable[[Future], Any]) -> Future:
        return Future(callback(self))

"""Symbolic sizes, as products of unknowns, so that `batch * 64 // batch` is known to be 64."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Hashable, Iterable
from typing import NamedTuple


class Term(NamedTuple):
    factor: int
    unknowns: tuple[int, ...] = ()

    def times(self, other: Term) -> Term:
        factor = self.factor * other.factor
        return Term(factor, tuple(sorted(self.unknowns + other.unknowns)) if factor else ())

    def over(self, other: Term) -> Term | None:
        """The quotient, if it is certain to be whole."""
        own, others = Counter(self.unknowns), Counter(other.unknowns)
        if not other.factor or self.factor % other.factor or not others <= own:
            return None
        return Term(self.factor // other.factor, tuple(sorted((own - others).elements())))

    def plus(self, other: Term) -> Term | None:
        if not self.factor or not other.factor:
            return self if self.factor else other
        if self.unknowns != other.unknowns:
            return None
        return Term(self.factor + other.factor).times(Term(1, self.unknowns))


def product(terms: Iterable[Term]) -> Term:
    factors, unknowns = zip(Term(1), *terms)
    return Term(math.prod(factors), tuple(sorted(sum(unknowns, ()))))


class Unknowns:
    """Makes symbols for unknown sizes. The same key always gets the same symbol."""

    def __init__(self) -> None:
        self._numbers: dict[Hashable, int] = {}
        self._positive: set[int] = set()

    def named(self, *key: Hashable, positive: bool = False) -> Term:
        number = self._numbers.setdefault(key, len(self._numbers))
        if positive:
            self._positive.add(number)
        return Term(1, (number,))

    def is_positive(self, term: Term) -> bool:
        return term.factor > 0 and self._positive.issuperset(term.unknowns)

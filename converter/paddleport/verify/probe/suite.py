"""The pytest plugin that makes each test of a suite a comparison of its own."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any


class Suite:
    def __init__(self, begin: Callable[[str], None], crashed: Callable[[BaseException], None]) -> None:
        self._begin, self._crashed = begin, crashed
        self.outcomes: dict[str, str] = {}

    def pytest_runtest_logstart(self, nodeid: str) -> None:
        self._begin(nodeid)

    def pytest_runtest_makereport(self, call: Any) -> None:
        if call.excinfo:
            self._crashed(call.excinfo.value)

    def pytest_exception_interact(self, call: Any, report: Any) -> None:
        if report.when == "collect":
            self.outcomes[report.nodeid] = "failed to import"
            self._crashed(call.excinfo.value.__cause__ or call.excinfo.value)

    def pytest_runtest_logreport(self, report: Any) -> None:
        if self.outcomes.get(report.nodeid, "passed") == "passed":
            self.outcomes[report.nodeid] = report.outcome

    def run(self, arguments: list[str]) -> None:
        import pytest

        # pytest's own rewriting of test modules would hide their statements.
        status = pytest.main(["--assert=plain", "-p", "no:cacheprovider", *arguments], plugins=[self])
        if status not in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED):
            raise SystemExit(int(status))

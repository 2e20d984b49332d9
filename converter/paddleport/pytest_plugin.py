"""The `assert_converts` fixture. pytest loads this module in every run, so it imports little."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import pytest

_ENGINES_RUN = pytest.StashKey[set[str]]()


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("paddleport").addoption(
        "--paddleport-engine",
        choices=("paddle", "numpy"),
        help="What assert_converts runs the conversion on. Default: paddle, or numpy where Paddle is not installed.",
    )


def pytest_terminal_summary(terminalreporter: Any, config: pytest.Config) -> None:
    for engine in sorted(config.stash.get(_ENGINES_RUN, set())):
        terminalreporter.write_line(f"paddleport: conversions ran on {engine}")


@pytest.fixture(scope="session")
def assert_converts(pytestconfig: pytest.Config, tmp_path_factory: pytest.TempPathFactory) -> Callable[..., Any]:
    """`assert_converts(function_or_module, *args, **kwargs)`: the conversion gives torch's values and gradients."""
    from .verify.one_call import ConvertedProject

    engine = pytestconfig.getoption("paddleport_engine")
    project = ConvertedProject(pytestconfig.rootpath, tmp_path_factory.mktemp("paddleport"), engine)
    pytestconfig.stash[_ENGINES_RUN] = project.engines
    return project.assert_converts

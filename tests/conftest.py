import sys

import pytest

from tests.support.workspace import Workspace


@pytest.fixture
def work(tmp_path):
    return Workspace(tmp_path)


@pytest.fixture
def suite_command(pytestconfig):
    """The command for a pytest that has `assert_converts`, whether or not paddleport is installed."""
    plugin = [] if pytestconfig.pluginmanager.has_plugin("paddleport") else ["-p", "paddleport.pytest_plugin"]
    return [sys.executable, "-m", "pytest", *plugin]

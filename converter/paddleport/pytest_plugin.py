"""The `assert_converts` fixture. pytest loads this module in every run, so it imports little."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import pytest


@pytest.fixture(scope="session")
def assert_converts(pytestconfig: pytest.Config, tmp_path_factory: pytest.TempPathFactory) -> Callable[..., Any]:
    """`assert_converts(function_or_module, *args, **kwargs)`: the conversion gives torch's values and gradients."""
    from .verify.one_call import ConvertedProject

    return ConvertedProject(pytestconfig.rootpath, tmp_path_factory.mktemp("paddleport")).assert_converts

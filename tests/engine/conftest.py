from tests.cli.conftest import work  # noqa: F401

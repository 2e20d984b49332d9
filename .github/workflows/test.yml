name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
          cache: pip
      # Pinned third-party packages and torch's answers.
      - uses: actions/cache@v4
        with:
          path: .cache
          key: tests-${{ hashFiles('pyproject.toml') }}
      # PyPI's torch for Linux brings several GB of CUDA libraries that the tests do not use.
      - run: python -m venv .venv/test && .venv/test/bin/pip install torch==2.13.0 --index-url https://download.pytorch.org/whl/cpu
      - run: make test

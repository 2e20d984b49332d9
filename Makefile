PYTHON ?= python3
TEST := .venv/test/bin
DEMO := .venv/demo/bin

.PHONY: test demo index coverage

# Tests start many processes, and each would compile the runtime again.
unexport PYTHONDONTWRITEBYTECODE

test: .venv/test/ready
	$(TEST)/ruff check .
	$(TEST)/ruff format --check .
	$(TEST)/mypy
	PATH="$(CURDIR)/$(TEST):$$PATH" OMP_NUM_THREADS=1 $(TEST)/pytest -q -n 2

demo: .venv/demo/ready
	$(DEMO)/paddleport convert examples -o build/demo --exclude pretrained --force
	$(DEMO)/python build/demo/cnn.py
	$(DEMO)/paddleport verify examples build/demo --steps 5 --report build/demo.html -- cnn.py
	rm -rf build/native && mkdir -p build/native/torch && cp examples/cnn.py build/native/torch
	$(DEMO)/paddleport convert build/native/torch -o build/native/paddle --native --steps 5 -- cnn.py > build/native/said
	git --no-pager diff --no-index build/native/torch/cnn.py build/native/paddle/cnn.py || true
	cat build/native/said

# After adding a name to the runtime.
index: .venv/test/ready
	$(TEST)/python scripts/index_runtime.py
	$(TEST)/python scripts/write_stubs.py

# All of op_db, and the page that reports it.
coverage: .venv/test/ready
	mkdir -p build
	$(TEST)/python -m tests.opinfo -v --json build/op_db.json
	$(TEST)/python scripts/write_coverage.py build/op_db.json

.venv/test/ready: pyproject.toml
	$(PYTHON) -m venv .venv/test
	$(TEST)/pip install -q -e ".[test]"
	touch $@

.venv/demo/ready: pyproject.toml
	$(PYTHON) -m venv .venv/demo
	$(DEMO)/pip install -q -e ".[paddle]" torch==2.13.0
	touch $@

PYTHON ?= python3
BIN := .venv/bin
PYTEST := $(BIN)/pytest -n 2 --dist loadfile --ignore tests/e2e/test_schema.py
KERNELS := $(wildcard setup.py shared/wye/ai/*/kernel*.py shared/wye/ai/*/*.pxd shared/wye/envs/kernel*.py shared/wye/envs/*.pxd)

.PHONY: run test test-all test-package lint chaos bench lock

run: .venv/installed  ## Start everything. For example: make run ARGS="--port 8080"
	@exec $(BIN)/wye up $(ARGS)

test: .venv/installed-dev  ## The quick tests. For example: make test ARGS=tests/lobby
	$(PYTEST) -m "not slow" $(ARGS)

# The schema's tests share one id, so xdist would run only the first of them.
test-all: test  ## Those too that need a browser, a cluster, nginx or PostgreSQL, or fuzz the API.
	$(PYTEST) -m slow
	$(BIN)/pytest tests/e2e/test_schema.py

test-package: .venv/installed-dev  ## Installs the last commit in a new environment, and plays a match there.
	$(BIN)/python -m tests.package.check $(ARGS)

test-lowest:  ## The quick tests on the oldest dependencies that are allowed. Needs uv.
	uv venv -q --clear --python $(PYTHON) build/lowest
	uv pip compile -q --resolution lowest-direct --extra postgresql --python build/lowest pyproject.toml -o build/lowest.txt
	uv pip install -q --python build/lowest -r build/lowest.txt -e . --group dev
	build/lowest/bin/pytest -q -n 2 -m "not slow" $(ARGS)

lint: .venv/installed-dev node_modules/.package-lock.json  ## Needs npm.
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm run --silent check

chaos: .venv/installed-dev  ## Takes some twenty minutes, on an otherwise idle machine.
	$(BIN)/python -m tests.chaos $(ARGS)

bench: .venv/installed-dev  ## Takes some forty minutes, on an otherwise idle machine. Needs npm.
	$(BIN)/python -m tests.benchmarks.service $(ARGS)
	$(BIN)/python -m tests.benchmarks.tournaments

lock:  ## Needs uv.
	uv pip compile -q --universal --python-version 3.11 --no-header --no-annotate \
		pyproject.toml --group dev -o requirements.lock

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Wye needs Python 3.11 or later. Try: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml requirements.lock $(KERNELS) | $(BIN)/pip
	@echo "Installing Wye into .venv, which takes a minute or two ..."
	$(BIN)/pip install -q --disable-pip-version-check -c requirements.lock -e .
	@touch $@

.venv/installed-dev: requirements.lock .venv/installed
	$(BIN)/pip install -q --disable-pip-version-check -r requirements.lock
	@touch $@

node_modules/.package-lock.json: package-lock.json
	npm ci --no-audit --no-fund

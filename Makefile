# Each target sets up what it needs in .venv, at the versions in constraints.txt.
PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt
# Idle BLAS threads spin, on cores that the other workers need.
# Ordered by their number of tests, the files with the longest tests would come last.
# A restarted worker would run the test that hung again.
PYTEST := OPENBLAS_NUM_THREADS=1 $(BIN)/python -m pytest \
	--numprocesses auto --maxprocesses 4 --dist loadfile --no-loadscope-reorder --max-worker-restart 0

.PHONY: demo test test-slow lint bench

demo: .venv/installed
	$(BIN)/arena run demo

test: .venv/installed-test
	$(PYTEST) -m 'not slow'

test-slow: .venv/installed-test
	$(PYTEST) -m slow

lint: .venv/installed-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/mypy agents/search/bot.py
	$(BIN)/mypy examples/schnapsen-bot/bot.py
	$(BIN)/lint-imports
	$(BIN)/python .ci/conventions.py

bench: .venv/installed
	$(BIN)/python -m benchmarks.speed $(BENCH)

.venv/installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Trick Arena needs Python 3.11 or newer. Try: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(INSTALL) --editable .
	@# As a wheel's install would. A sandboxed bot cannot save the SDK's bytecode for the next.
	@$(BIN)/python -m compileall -q arena
	@touch $@

.venv/installed-%: .venv/installed
	$(INSTALL) --editable '.[$*]'
	@touch $@

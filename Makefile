# Each target sets up what it needs in .venv, from the pinned versions in requirements.lock.
PYTHON ?= python3
PEER_PYTHON ?= 3.12
BIN = .venv/bin

.PHONY: demo test lint benchmark lock

demo: .venv/installed
	$(BIN)/headtohead demo

# A third worker uses the time that the others spend waiting on Dagster's daemon and the browser.
test: .venv/installed
	$(BIN)/pytest -n 3 --dist loadfile

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/sqruff lint sql

# The R peers come from the system: see docs/speed.md.
benchmark: .venv/installed .venv-peers
	$(BIN)/python benchmarks $(PARTS)

.venv-peers: benchmarks/peers.txt | $(BIN)/uv
	$(BIN)/uv venv --quiet --clear --python $(PEER_PYTHON) $@
	$(BIN)/uv pip install --quiet --python $@/bin/python --requirement benchmarks/peers.txt

lock: $(BIN)/uv
	$(BIN)/uv pip compile pyproject.toml --group dev --universal --python-version 3.11 \
		--no-header --no-annotate --quiet --output-file requirements.lock
	$(BIN)/uv pip compile pyproject.toml --extra deploy --universal --python-version 3.11 \
		--no-header --no-annotate --quiet --output-file requirements-deploy.lock

.venv/installed: requirements.lock pyproject.toml | $(BIN)/uv
	$(BIN)/uv pip install --quiet --python $(BIN)/python --requirement requirements.lock --editable .
	$(BIN)/python -m compileall -q pipelines
	touch $@

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet uv

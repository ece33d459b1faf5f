PYTHON ?= python3
DATA ?= data
ENGINE ?= auto
BIN := .venv/bin
BRIDGE := $(BIN)/ccglab-bridge

.PHONY: train coltekin compare data test lint bench

train: .venv/core
	@$(BRIDGE) reproduce ustun --data "$(DATA)" --engine "$(ENGINE)" --out "$(or $(OUT),runs/ustun)" \
		$(if $(CORPUS),--corpus "$(CORPUS)") $(if $(VECTORS),--vectors "$(VECTORS)")

coltekin: .venv/core
	@$(BRIDGE) reproduce coltekin --data "$(DATA)" --out "$(or $(OUT),runs/coltekin)"

compare: .venv/core
	@$(BIN)/python scripts/compare_engines.py $(GRAMMAR) $(SUPERVISION)

data: .venv/core
	@$(BRIDGE) download --data "$(DATA)"

test: .venv/test
	$(BIN)/pytest -q -n auto

lint: .venv/test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: .venv/bench
	@$(BIN)/python -m compileall -q ccglab_bridge
	@$(BIN)/python -m scripts.bench $(ONLY)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/core: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	@$(BIN)/python -m compileall -q ccglab_bridge
	@touch $@

.venv/test .venv/bench: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --disable-pip-version-check --editable ".[$(@F)]"
	@$(BIN)/python -m compileall -q ccglab_bridge
	@touch $@ .venv/core

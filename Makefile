PYTHON ?= python3
DATA ?= data
ENGINE ?= auto
BIN := .venv/bin
BRIDGE := $(BIN)/ccglab-bridge

.PHONY: train coltekin compare data test lint bench new-venv

RUN = $(or $(OUT),runs/ustun)
USTUN = $(BRIDGE) reproduce ustun --data "$(DATA)" $(if $(CORPUS),--corpus "$(CORPUS)") \
	$(if $(VECTORS),--vectors "$(VECTORS)") $(if $(RECIPE),--recipe "$(RECIPE)") \
	$(foreach setting,$(SET),--set '$(setting)') $(if $(SEEDS),--seeds "$(SEEDS)") $(if $(FORCE),--force)

train: .venv/core
	@$(USTUN) --engine "$(ENGINE)" --out "$(RUN)"

coltekin: .venv/core
	@$(BRIDGE) reproduce coltekin --data "$(DATA)" --out "$(or $(OUT),runs/coltekin)" $(if $(FORCE),--force)

compare: .venv/core
ifneq ($(GRAMMAR)$(SUPERVISION),)
	@$(BIN)/python scripts/compare_engines.py $(GRAMMAR) $(SUPERVISION)
else
	@$(USTUN) --engine ccglab --out "$(RUN)" > /dev/null
	@$(USTUN) --engine python --out "$(RUN:/=)-python" > /dev/null
	@$(BRIDGE) compare "$(RUN)" "$(RUN:/=)-python" --tolerance 0
endif

data: .venv/core
	@$(BRIDGE) download --data "$(DATA)" $(if $(URL),--url "$(URL)") \
		$(if $(filter none,$(VECTORS)),,--vectors $(if $(VECTORS_URL),--vectors-url "$(VECTORS_URL)"))

test: .venv/test
	$(BIN)/pytest -q -n auto

lint: .venv/test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: .venv/bench
	@$(BIN)/python -m compileall -q ccglab_bridge
	@$(BIN)/python -m scripts.bench $(ONLY)

# .venv is made anew if nothing was ever installed in it, or if PYTHON= names another version.
version = $(shell $(1) -c 'import sys; print(sys.version_info[:2])' 2> /dev/null)
ASKED := $(if $(filter file,$(origin PYTHON)),,$(call version,$(PYTHON)))
OTHER := $(if $(ASKED),$(subst $(ASKED),,$(call version,$(BIN)/python)))
NEW_VENV := $(if $(or $(OTHER),$(wildcard .venv/empty),$(if $(wildcard $(BIN)/python),,absent)),new-venv)

new-venv:
	$(PYTHON) -m venv --clear .venv
	@touch .venv/empty

.venv/core: pyproject.toml $(NEW_VENV)
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	@$(BIN)/python -m compileall -q ccglab_bridge
	@rm -f .venv/empty
	@touch $@

.venv/test .venv/bench: pyproject.toml $(NEW_VENV)
	$(BIN)/pip install --quiet --disable-pip-version-check --editable ".[$(@F)]"
	@$(BIN)/python -m compileall -q ccglab_bridge
	@rm -f .venv/empty
	@touch $@ .venv/core

PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: demo test test-agents lint bench docs

$(VENV)/installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[dev]'
	touch $@

# Runs on a scratch copy, with a scratch LEARN_HOME, and leaves the copy for you to read.
demo: $(VENV)/installed
	@$(BIN)/python docs/demo.py

test: $(VENV)/installed
	$(BIN)/python -m pytest -n auto

build/agents/installed: tests/agents/package.json
	mkdir -p $(@D)
	cp $< $(@D)
	npm install --prefix $(@D) --no-package-lock --no-audit --no-fund
	touch $@

# The real Claude Code and Codex against a scripted model. ONLY='-k codex' picks some tests.
test-agents: $(VENV)/installed build/agents/installed
	tests/agents/isolate $(abspath $(BIN))/python -m pytest -n auto tests/agents $(ONLY)

lint: $(VENV)/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports --no-cache --no-logo

# Each peer is optional: make bench WAIRZ=DIR CITADEL=DIR BA_KIT=DIR
# It gets a plain install of its own: an editable one slows the bare interpreter that we compare with.
bench:
	$(PYTHON) -m venv build/bench
	build/bench/bin/python -m pip install --quiet --disable-pip-version-check .
	build/bench/bin/python benchmarks/speed.py $(if $(WAIRZ),--wairz '$(WAIRZ)') \
		$(if $(CITADEL),--citadel '$(CITADEL)') $(if $(BA_KIT),--ba-kit '$(BA_KIT)')

docs: $(VENV)/installed
	$(BIN)/python docs/generate_cli.py > docs/cli.md

PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: demo test lint

$(VENV)/installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[dev]'
	touch $@

# Runs on a scratch copy, with a scratch LEARN_HOME, and leaves the copy for you to read.
demo: $(VENV)/installed
	@scratch=$$(mktemp -d) && cp -R fixtures/demo "$$scratch/demo" && \
	LEARN_HOME="$$scratch/home" $(BIN)/learn --project "$$scratch/demo" && \
	echo && echo "The files are in $$scratch/demo/.planning/knowledge"

test: $(VENV)/installed
	$(BIN)/python -m pytest -n auto

lint: $(VENV)/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict

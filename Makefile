PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin

.PHONY: demo test lint

demo: $(VENV)/.installed
	@$(BIN)/sysselect combine data/test/systems/*.txt -s data/test/source.txt -l en-de

test: $(VENV)/.installed
	$(BIN)/python -m pytest

# mypy does not follow the mapping of features/ and mert/ into the package, so it reads the built wheel.
lint: $(VENV)/.installed
	$(BIN)/pip install --quiet --editable '.[dev]'
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	rm -rf build dist
	$(BIN)/python -m build --quiet
	$(BIN)/python -m zipfile --extract dist/*.whl build/wheel
	cd build/wheel && $(abspath $(BIN))/mypy --config-file $(CURDIR)/pyproject.toml --package sysselect

$(VENV)/.installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --editable '.[test]'
	@touch $@

PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin

.PHONY: lab test quick lint bench notebooks

lab: $(VENV)/.app
	$(BIN)/geokit lab $(ARGS)

# The browser tests run one by one, as they share a page.
test: $(VENV)/.test
ifdef ARGS
	$(BIN)/pytest $(ARGS)
else
	$(BIN)/pytest tests/browser
	$(BIN)/pytest -n auto --ignore tests/browser
endif

quick: $(VENV)/.test
	$(BIN)/pytest -q -n auto -m "not slow" --ignore tests/browser tests $(ARGS)

lint: $(VENV)/.lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(VENV)/.test
	$(BIN)/python -m benchmarks $(ARGS)

notebooks: $(VENV)/.test
	$(BIN)/geokit build $(or $(ARGS),notebooks/sources/*.md)

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "geokit needs Python 3.11 or later: make PYTHON=python3.12")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.app: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	@touch $@

$(VENV)/.test $(VENV)/.lint: $(VENV)/.%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[$*]'
	@touch $@ $(VENV)/.app

# Each target sets up what it needs in .venv. Only Python 3.11 or later is required.
PYTHON ?= python3
VENV ?= .venv
INSTALL ?= $(VENV)/bin/pip install --quiet --disable-pip-version-check

.PHONY: run tools test lint languages bench proof

run: $(VENV)/.run  ## Play a game against a bot
	@$(VENV)/bin/expacity demo

tools: $(VENV)/.dev  ## Only install what the targets below need

# These start many processes, and without cached byte code each compiles all that it imports.
test bench proof: export PYTHONDONTWRITEBYTECODE =
test: $(VENV)/.dev  ## Run the tests; ARGS goes to pytest
	$(VENV)/bin/python -m pytest --numprocesses auto --maxprocesses 4 --dist loadgroup $(ARGS)

lint: $(VENV)/.dev  ## Check style, types and layers
	$(VENV)/bin/ruff check
	$(VENV)/bin/ruff format --check
	$(VENV)/bin/mypy
	$(VENV)/bin/mypy --platform win32 --cache-dir .mypy_cache/win32
	$(VENV)/bin/lint-imports

languages: $(VENV)/.dev  ## Extract and compile the translations; ARGS names a language to begin
	$(VENV)/bin/python -m tests.translating $(ARGS)

bench: $(VENV)/.dev  ## Measure speed and memory beside the peers; ARGS names what to measure
	$(VENV)/bin/python -m tests.benchmarks $(ARGS)

proof: $(VENV)/.dev  ## Play through kills and outages, and check that nothing is lost; takes ARGS
	$(VENV)/bin/python -m tests.proof $(ARGS)

$(VENV)/.run: pyproject.toml | $(VENV)/bin/pip
	@echo "Installing Expacity into $(VENV) ..." >&2
	@$(INSTALL) --editable .
	@touch $@

$(VENV)/.dev: pyproject.toml | $(VENV)/bin/pip
	@echo "Installing Expacity and its test tools into $(VENV) ..." >&2
	@$(INSTALL) --editable '.[dev,postgres]'
	@touch $@ $(VENV)/.run

$(VENV)/bin/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Expacity needs Python 3.11 or later. Name one, as in: make PYTHON=python3.12")'
	@$(PYTHON) -m venv $(VENV)

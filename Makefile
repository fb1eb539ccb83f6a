# Every target does its own set-up: system packages, a virtual environment, the engine, the ports.
#
#   make fuzz     a campaign of the engine against both ports; ARGS="--time 600" adds options
#   make nightly  a campaign of four hours that goes on from the last one
#   make test     lint and every test; ARGS="-k wallrun" goes to pytest
#   make corpus   real demos against Chocolate Doom, as a table
#   make lint     ruff, mypy and import-linter
#   make clean    remove the environment and the build

PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
SOURCES := setup.py pyproject.toml $(shell find harness/ticdiff ports -name __pycache__ -prune -o -type f -print)

ifneq ($(wildcard ../shared/corpus),)
export TICDIFF_SHARED ?= $(abspath ../shared)
endif
export PIP_DISABLE_PIP_VERSION_CHECK := 1

# The source tree, uncompiled: it can set the ports up while the engine is being compiled.
FROM_SOURCE := PYTHONPATH=harness $(BIN)/python -m ticdiff
REQUIREMENTS := $(BIN)/python .ci/requirements.py
TWO_AT_ONCE := --no-print-directory -j2

.PHONY: fuzz nightly test corpus lint clean ready ports both-runners

fuzz: ready
	$(BIN)/ticdiff fuzz $(ARGS)

# What .github/workflows/nightly.yml runs. Its folder is carried over from night to night.
NIGHTLY_SECONDS ?= 14400
NIGHTLY_SEED ?= $(shell date -u +%Y%m%d)
nightly: ready
	$(BIN)/ticdiff fuzz --time $(NIGHTLY_SECONDS) --seed $(NIGHTLY_SEED) --shrink-time 600 \
		--out reports/nightly --summary "$${GITHUB_STEP_SUMMARY:-/dev/null}" $(ARGS)

corpus: ready
	$(BIN)/python benchmarks/corpus.py $(ARGS)

test: $(VENV)/.test-tools
	@$(MAKE) $(TWO_AT_ONCE) $(VENV)/.ticdiff both-runners lint
	PATH="$(abspath $(BIN)):$$PATH" $(BIN)/pytest -n auto --dist loadfile --durations 10 $(ARGS)

lint: $(VENV)/.test-tools
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	PYTHONPATH=harness $(BIN)/lint-imports
	$(BIN)/mypy

clean:
	rm -rf $(VENV) build harness/*.egg-info

ready: $(VENV)/.libraries
	@$(MAKE) $(TWO_AT_ONCE) $(VENV)/.ticdiff ports

ports: $(VENV)/.libraries
	$(FROM_SOURCE) ports setup

# Outside CI, the tests of a runner that cannot serve are skipped.
both-runners: $(VENV)/.libraries
	$(FROM_SOURCE) ports setup --runner local || test -z "$$CI"
	$(FROM_SOURCE) ports setup --runner docker || test -z "$$CI"

$(VENV)/.libraries: pyproject.toml
	PYTHON=$(PYTHON) sh .ci/packages run
	$(PYTHON) -m venv $(VENV)
	$(REQUIREMENTS) > $@.txt
	$(BIN)/pip install --quiet -r $@.txt
	touch $@

$(VENV)/.test-tools: $(VENV)/.libraries .ci/packages
	sh .ci/packages test
	$(REQUIREMENTS) dev > $@.txt
	$(BIN)/pip install --quiet -r $@.txt
	touch $@

# Not an editable install, whose compiled modules would lie in the tree and hide later edits.
# build/ keeps the compiled engine, and loses its copies of files that may since have been deleted.
$(VENV)/.ticdiff: $(VENV)/.libraries $(SOURCES)
	@echo "Installing ticdiff. Compiling its engine takes a few minutes when that has changed."
	test ! -d build || find build -path 'build/lib*' -type f ! -name '*.so' -delete
	$(BIN)/pip install --quiet --no-build-isolation --no-deps --force-reinstall .
	touch $@

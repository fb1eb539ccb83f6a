# Every target does its own set-up: system packages, a virtual environment, the engine, the ports.
#
#   make quick     find and shrink a planted bug, without compiling the engine or building an image
#   make fuzz      a campaign of the engine against both ports; ARGS="--time 600" adds options
#   make nightly   a campaign of four hours that goes on from the last one
#   make test      lint and every test; ARGS="-k wallrun" goes to pytest
#   make installs  install as users do, and try the result; WAYS="git pipx" picks from .ci/installs
#   make corpus    real demos against Chocolate Doom, as a table
#   make bench     every ratio of speed, as a table; ARGS="--only stats" picks some
#   make lint      ruff, mypy and import-linter
#   make clean     remove the environment and the build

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
# Python compiles the few modules that are used sooner than pip would compile them all.
INSTALL := $(BIN)/pip install --quiet --no-compile

.PHONY: quick fuzz nightly test installs corpus bench lint clean ready ports both-runners

# The campaign must exit with 1: its target has one of vanilla's bugs repaired.
quick: $(VENV)/.libraries
	@rm -rf reports/quick
	@$(FROM_SOURCE) ports setup --runner local || against="--against python"; \
	$(FROM_SOURCE) fuzz --target python+split-negative $$against --runner local \
		--features movement --seed 1 --stop-after 1 --shrink-time 15 --out reports/quick; \
	test $$? = 1

fuzz: ready
	$(BIN)/ticdiff fuzz $(ARGS)

# What .github/workflows/nightly.yml runs. Its folder is carried over from night to night.
NIGHTLY_SECONDS ?= 14400
NIGHTLY_SEED ?= $(shell date -u +%Y%m%d)
nightly: ready
	$(BIN)/ticdiff fuzz --time $(NIGHTLY_SECONDS) --seed $(NIGHTLY_SEED) --shrink-time 600 \
		--out reports/nightly --summary "$${GITHUB_STEP_SUMMARY:-/dev/null}" $(ARGS)

WAYS ?= path lowest
installs: $(VENV)/.test-tools $(VENV)/.ticdiff ports
	PATH="$(abspath $(BIN)):$$PATH" WHEELS="$(abspath $(VENV))/wheel" sh .ci/installs $(WAYS)

corpus: ready
	$(BIN)/python benchmarks/corpus.py $(ARGS)

bench: $(VENV)/.test-tools $(VENV)/.ticdiff
	$(BIN)/ticdiff ports setup chocolate prboom dsda --runner local
	TICDIFF_RUNNER=local $(BIN)/python benchmarks/ratios.py $(ARGS)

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

ready: $(VENV)/.build-tools
	@$(MAKE) $(TWO_AT_ONCE) $(VENV)/.ticdiff ports

ports: $(VENV)/.build-tools
	$(FROM_SOURCE) ports setup

# Outside CI, the tests of a runner that cannot serve are skipped.
both-runners: $(VENV)/.build-tools
	$(FROM_SOURCE) ports setup all --runner local || test -z "$$CI"
	$(FROM_SOURCE) ports setup all --runner docker || test -z "$$CI"

$(VENV)/.libraries: pyproject.toml
	PYTHON=$(PYTHON) sh .ci/packages run
	$(PYTHON) -m venv $(VENV)
	$(REQUIREMENTS) > $@.txt
	$(INSTALL) -r $@.txt
	touch $@

$(VENV)/.build-tools: $(VENV)/.libraries .ci/packages
	PYTHON=$(PYTHON) sh .ci/packages build
	touch $@

$(VENV)/.test-tools: $(VENV)/.build-tools
	sh .ci/packages test
	$(REQUIREMENTS) dev > $@.txt
	$(INSTALL) -r $@.txt
	touch $@

# A wheel built in isolation, as an installer builds it.
# Not an editable install, whose compiled modules would lie in the tree and hide later edits.
# build/ keeps the compiled engine, and loses its copies of files that may since have been deleted.
$(VENV)/.ticdiff: $(VENV)/.build-tools $(SOURCES)
	@echo "Installing ticdiff. Compiling its engine takes a few minutes when that has changed."
	test ! -d build || find build -path 'build/lib*' -type f ! -name '*.so' -delete
	rm -rf $(VENV)/wheel
	$(BIN)/pip wheel --quiet --no-deps --wheel-dir $(VENV)/wheel .
	$(BIN)/pip install --quiet --no-deps --force-reinstall $(VENV)/wheel/*.whl
	touch $@

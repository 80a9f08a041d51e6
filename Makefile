PYTHON ?= python3
export PATH := $(CURDIR)/.venv/bin:$(PATH)
READY := .venv/.ready

# A name on the command line is only a name: make must expand no `$` in it, and the shell gets it as a variable.
given = $(if $(findstring command line,$(origin $1)),$(value $1))
export GIVEN_SOURCE := $(call given,SOURCE)
export GIVEN_WIKI := $(call given,WIKI)
export GIVEN_MINUTES := $(call given,MINUTES)
export GIVEN_DATA := $(value DATA)
unexport SOURCE WIKI MINUTES DATA

.PHONY: run setup test test-full lint params compare benchmarks

# The whole pipeline. On your own data: `make run SOURCE=path`, or `make run WIKI=simplewiki`.
# `MINUTES=N` fits the params to the time that you have.
run: $(READY)
ifeq ($(origin SOURCE),command line)
	@.venv/bin/wikilm source -- "$$GIVEN_SOURCE"
endif
ifeq ($(origin WIKI),command line)
	@.venv/bin/wikilm fetch $(FETCH_OPTIONS) -- "$$GIVEN_WIKI"
endif
	@.venv/bin/wikilm check --mend
ifeq ($(origin MINUTES),command line)
	@.venv/bin/wikilm plan --minutes="$$GIVEN_MINUTES"
endif
	.venv/bin/dvc repro

setup: $(READY)

$(READY): pyproject.toml constraints.txt
	@$(PYTHON) src/wikilm/pipeline/installing.py
	@echo "Installing the pinned packages into .venv; this takes a few minutes, once."
	.venv/bin/python -m pip install --quiet --disable-pip-version-check --no-compile -c constraints.txt -e ".[dev]"
	@# pip would compile on one core. Some packages hold files for other Pythons, which fail here.
	@.venv/bin/python -W ignore -m compileall -qq -j 0 .venv/lib src stages || true
	@touch $@

test: $(READY)
	.venv/bin/pytest -n 2 --dist loadfile -m "not slow"

test-full: $(READY)
	.venv/bin/pytest -n 2 --dist loadfile

lint: $(READY)
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy
	.venv/bin/lint-imports --no-logo

# Write params.yaml and docs/params.md from the defaults in the params.py files.
params: $(READY)
	.venv/bin/python -m wikilm.pipeline.defaults

# The experiments in one narrow table.
compare: $(READY)
	@.venv/bin/wikilm compare

# DATA is the folder that docs/benchmarks.md describes.
benchmarks: $(READY)
	.venv/bin/python -m pip install --quiet --disable-pip-version-check -c constraints.txt -e ".[benchmarks]"
	.venv/bin/python -m benchmarks $(if $(GIVEN_DATA),--data "$$GIVEN_DATA")

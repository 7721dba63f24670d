PYTHON ?= python3
# Where Binder finds the repository, such as gh/OWNER/NAME/main. `make links` uses it.
BINDER_REPO ?=

BIN := .venv/bin
# In a container everyone is root, which Jupyter otherwise refuses.
AS_ROOT := $(if $(filter 0,$(shell id -u)),--allow-root)
# Even an editable install copies Jupyter's files.
INSTALLED := pyproject.toml $(shell find labphys/server/share -type f)
.PHONY: lab test test-slow lint test-install benchmark docs diagrams record pins links

lab: .venv/has-lab
	$(BIN)/labphys lab $(AS_ROOT) $(OPTIONS)

test: .venv/has-test
	$(BIN)/pytest -m "not slow" $(OPTIONS)

test-slow: .venv/has-test
	$(BIN)/pytest -m slow $(OPTIONS)

lint: .venv/has-lint
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

test-install: .venv/has-test .venv/has-install-test
	$(BIN)/pytest tests/install/test_*.py $(OPTIONS)

benchmark: .venv/has-benchmark
	for name in engine accuracy sweeps interfaces workshop video play classroom marking beginner; do \
		$(BIN)/python benchmarks/$$name.py || exit; done

diagrams: .venv/has-test
	$(BIN)/python notebooks/diagrams/draw.py

docs: diagrams
	$(BIN)/python docs/generate.py

record: .venv/has-test
	$(BIN)/python tests/course/record.py

pins:
	$(PYTHON) binder/pin.py

links:
	@test -n "$(BINDER_REPO)" || { echo "Set BINDER_REPO, such as gh/OWNER/NAME/main."; exit 1; }
	@echo "[The course](https://mybinder.org/v2/$(BINDER_REPO)?urlpath=lab/tree/course/00-start.ipynb)"
	@echo "[The maze alone](https://mybinder.org/v2/$(BINDER_REPO)?urlpath=voila/render/course/play.ipynb)"

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and \
		"labphys needs Python 3.11 or later. Name one, as in: make lab PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/has-lab: $(INSTALLED) | $(BIN)/pip
	$(BIN)/pip install --editable '.[gym]'
	touch $@

.venv/has-%: $(INSTALLED) | $(BIN)/pip
	$(BIN)/pip install --editable '.[$*]'
	touch $@

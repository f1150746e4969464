PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --disable-pip-version-check --constraint constraints.txt

UV := $(BIN)/uv
OLDEST_PYTHON ?= 3.11
NEWEST_PYTHON ?= 3.15
# Many tests wait for a server, so two cores keep three workers busy.
TESTS ?= -n 3 --dist worksteal
# The tests start many processes, and each would compile the source afresh.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo evil test test-versions test-oldest test-newest test-postfix clients wheels lint

demo: .venv/with-demo
	$(BIN)/pbmbot demo

evil: .venv/with-web
	$(BIN)/pbmbot evil serve --open

test: .venv/with-dev
	OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -q $(TESTS)

test-versions: test-oldest test-newest

# The oldest Python, with the lowest version of each dependency that pyproject.toml allows.
test-oldest: $(UV)
	$(UV) venv --quiet --clear --python $(OLDEST_PYTHON) .venv/oldest
	$(UV) pip install --quiet --python .venv/oldest --resolution lowest-direct \
		--requirements pyproject.toml --extra demo --extra evil --extra web
	$(UV) pip install --quiet --python .venv/oldest --editable '.[dev]'
	.venv/oldest/bin/pytest -q $(TESTS)

test-newest: $(UV)
	$(UV) venv --quiet --clear --python $(NEWEST_PYTHON) .venv/newest
	$(UV) pip install --quiet --python .venv/newest --editable '.[dev]'
	.venv/newest/bin/pytest -q $(TESTS)

# Needs Debian's postfix, and root.
test-postfix: .venv/with-dev
	$(BIN)/pytest -q tests/providers/through_postfix.py

# Needs root, and the packages that docs/reports.md lists. The network has only a loopback.
clients: .venv/with-dev
	unshare --net sh -c 'ip link set lo up && $(BIN)/python -m scripts.clients build/clients $(PROGRAMS)'

# Checks that the pins install on each kind of machine without a compiler.
wheels: $(UV)
	set -e; for python in 3.11 3.12 3.13 3.14 3.15; do \
	for machine in x86_64-apple-darwin aarch64-apple-darwin x86_64-pc-windows-msvc \
		x86_64-manylinux_2_28 aarch64-manylinux_2_28; do echo $$python $$machine; \
	$(UV) pip compile --quiet pyproject.toml --extra demo --extra web --only-binary :all: \
		--constraints constraints.txt --python-version $$python --python-platform $$machine \
		> /dev/null; done; done

lint: .venv/with-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/pip:
	$(PYTHON) -m venv .venv

$(UV): | $(BIN)/pip
	$(INSTALL) uv

.venv/with-demo: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) --editable '.[demo,evil]'
	touch $@

.venv/with-web: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) --editable '.[web]'
	touch $@

.venv/with-dev: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) --editable '.[dev]'
	touch $@ .venv/with-demo .venv/with-web

PYTHON ?= python3
BIN := .venv/bin

.PHONY: install demo test lint wheel docs tutorial benchmark constraints

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet uv

install: $(BIN)/uv
	$(BIN)/uv pip install --quiet --python $(BIN)/python --compile-bytecode \
		--constraint constraints.txt --editable ".[dev]"

demo: install
	$(BIN)/evotrail demo

test: install
	$(BIN)/pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	cd .venv && bin/lint-imports --no-cache --config ../pyproject.toml

wheel: install
	.ci/check-wheel

benchmark: install
	$(BIN)/python -m benchmarks

constraints: $(BIN)/uv
	$(BIN)/uv pip compile --quiet --universal --all-extras --no-header --no-annotate \
		--python-version 3.11 pyproject.toml --output-file constraints.txt

docs: install
	$(BIN)/python -c "from evotrail.cypher.named import cookbook; print(cookbook(), end='')" \
		> docs/cookbook.md
	$(BIN)/mkdocs build

tutorial: install
	REWRITE_TUTORIAL=1 $(BIN)/pytest tests/test_docs.py -k real_cohorts

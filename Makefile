PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint bench weights references

demo: .venv/installed-dev
	$(BIN)/python -m bench.demo

test: .venv/installed-dev
	$(BIN)/pytest -q -n auto

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

bench: .venv/installed-dev .venv/installed-bench
	$(BIN)/python -m bench.run --write

weights: .venv/installed-training
	$(BIN)/python -m training.vectors
	$(BIN)/python -m training.neighbours
	$(BIN)/python -m training.fit
	$(BIN)/python -m training.fit_leads

references: .venv/installed-dev
	$(BIN)/python -m docs.generate

.venv/installed-%: pyproject.toml requirements.txt
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --require-hashes -r requirements.txt
	$(BIN)/python -m pip install --quiet --editable '.[$*]'
	touch $@

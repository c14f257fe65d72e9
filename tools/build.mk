# Developers' tools, which run from the checkout and are not installed.
# As in `make mutants OPTIONS=--quick`.

RUN_TOOL = FLIPDROP_BUILD=$(BUILD) PYTHONPATH=scripts $(PYTHON) -B

.PHONY: mutants coverage measure-gate
mutants: all
	@$(RUN_TOOL) tools/mutants.py $(OPTIONS)
coverage: all
	@$(RUN_TOOL) tools/corpus_coverage.py $(OPTIONS)
measure-gate: all
	@$(RUN_TOOL) tools/measure_gate.py $(OPTIONS)

.PHONY: prove
prove:
	+@$(MAKE) $(PARALLEL) all
	@PYTHONPATH=$(SHARE)/python $(PYTHON) -B -m flipdrop prove $(PROVE_FLAGS)

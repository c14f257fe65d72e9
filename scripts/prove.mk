.PHONY: prove
prove:
	+@$(MAKE) $(PARALLEL) all
	$(BUILD)/flipdrop prove $(PROVE_FLAGS)

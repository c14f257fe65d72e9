.PHONY: prove
prove:
	+@$(MAKE) $(PARALLEL) all
	$(BUILD)/flipdrop prove $(PROVE_FLAGS)

# A proof of the kernels reads them with the compiler and flags that built them.
all: $(BUILD)/libexec/flipdrop/compiler-command
$(BUILD)/libexec/flipdrop/compiler-command: $(FLAGS_FILE)
	$(COPY)

# `make prove` reads the kernels' source itself, so it needs no build.
.PHONY: prove
prove:
	@PYTHONPATH=scripts $(PYTHON) -B -m flipdrop prove $(PROVE_FLAGS)

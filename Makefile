ifneq ($(shell uname -s),Linux)
$(error flipdrop runs only on Linux, and this is $(shell uname -s); use a Linux container, a virtual machine or WSL)
endif

# Each folder's build.mk holds its own rules. $(BUILD) is laid out like an
# installed tree, so programs find their helpers the same way in both.
BUILD ?= build
CFLAGS ?= -O2 -g

# Debian's own interpreter comes first, since only it sees Debian's packages.
PYTHON ?= $(firstword $(wildcard /usr/bin/python3) python3)

MAKEFLAGS += --no-builtin-rules --no-print-directory
.DELETE_ON_ERROR:
.SECONDARY:

ifneq ($(filter setup,$(MAKECMDGOALS)),)

# The other goals get a make of their own, since reading their rules asks the
# compiler questions, and it may not be installed yet.
OTHER_GOALS := $(filter-out setup,$(MAKECMDGOALS))
.PHONY: $(MAKECMDGOALS)
setup:
	@BUILD='$(BUILD)' sh scripts/setup.sh $(OTHER_GOALS)
	+@$(if $(OTHER_GOALS),$(MAKE) $(OTHER_GOALS))
$(OTHER_GOALS): setup
	@:

else

.PHONY: all run clean
all:

include engine/build.mk
# Run-time builds work on a copy that holds only the C folders.
include $(wildcard bench/build.mk fuzz/build.mk python/build.mk scripts/*.mk tests/build.mk \
                   tools/build.mk)

# Uses every processor unless -j was given. nproc does not know of a container's quota.
PROCESSORS = $(shell PYTHONPATH=scripts $(PYTHON) -B -m harness.processors 2>/dev/null || nproc)
PARALLEL = $(if $(filter -j%,$(MAKEFLAGS)),,-j$(PROCESSORS))
RESULTS := $(BUILD)/results

run:
	@echo 'Building ...'
	+@$(MAKE) $(PARALLEL) $(if $(V),,-s) all || \
	    { echo 'The build failed, so nothing was checked or timed.' >&2; exit 2; }
	@bash scripts/run.sh $(BUILD)/flipdrop $(RESULTS)/run

clean:
	rm -rf $(BUILD)

-include $(shell find $(OBJ) -name '*.d' 2>/dev/null)

endif

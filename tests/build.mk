# `make test` and `make lint`.

PYTEST = FLIPDROP_BUILD=$(BUILD) $(PYTHON) -B -m pytest -c tests/pytest.ini
UNIT_TESTS := $(patsubst tests/unit/%.c,$(BUILD)/tests/%,$(wildcard tests/unit/test_*.c))
UNIT_SUPPORT := $(filter-out $(OBJ)/tests/unit/test_%,$(call objects,tests/unit))

$(BUILD)/tests/%: $(OBJ)/tests/unit/%.o $(UNIT_SUPPORT) $(OPS_OBJECTS)
	$(LINK) -lcmocka -lm

.PHONY: test test-all test-unit test-commands format \
        lint lint-deep lint-format lint-tidy lint-scripts lint-workflows
# `test` skips the tests that tests/slow.txt lists, to stay within a few minutes on two cores.
test: SELECTION := --quick
test test-all:
	+@$(MAKE) $(PARALLEL) all $(UNIT_TESTS)
	+@$(MAKE) -j1 test-unit test-commands SELECTION=$(SELECTION)

test-unit: $(UNIT_TESTS)
	@set -e; for program in $^; do $$program; done

# A file's tests stay in one process, since they share builds and fixtures. There is one process
# more than there are processors, since some tests mostly wait.
test-commands: PYTEST_FLAGS ?= --numprocesses $$(($(PROCESSORS) + 1)) --maxprocesses 4 --dist loadfile
test-commands: all
	$(PYTEST) tests --timeout 600 $(SELECTION) $(PYTEST_FLAGS)

# The trials are too slow, or need too much, for `make test`.
.PHONY: trial-install trial-chaos trial-cluster

# Installs with make and pip from each kind of source, and runs everything.
trial-install: all
	$(PYTEST) $(PYTEST_FLAGS) tests/trials/trial_install.py

# Kills, stops or starves the commands' processes in 200 seeded trials. `make test` runs ten.
# As in `FLIPDROP_CHAOS_SEED=200 make trial-chaos`, for the next 200.
trial-chaos: all
	$(PYTEST) --numprocesses 2 tests/trials/trial_chaos.py

# Tries `flipdrop cluster` on a real Slurm of one node. It needs root, slurm-wlm, munge and
# iproute2. Its daemons listen only in a network namespace of their own, and end with the process
# namespace.
trial-cluster: all
	unshare --net --pid --fork --kill-child --mount-proc \
	    sh -c '"$$@"; exit' reaper env $(PYTEST) tests/trials/trial_slurm.py

sources_named = $(sort $(shell find $(wildcard engine bench fuzz python scripts tests tools docs \
                                               .ci .clusterfuzzlite) -type f -name '$1'))
C_SOURCES = $(call sources_named,*.c)
C_FILES = $(C_SOURCES) $(call sources_named,*.h) $(call sources_named,*.cpp)

lint:
	+@$(MAKE) $(PARALLEL) lint-format lint-scripts lint-workflows lint-tidy

format:
	clang-format -i $(C_FILES)

lint-format:
	@clang-format --dry-run --Werror $(C_FILES)

# The static analyzer follows each function's paths until it has this many states. Most functions
# with a loop use them all, so the time is in proportion. lint-deep has clang's default.
ANALYZER_NODES := 5000
# The checks spend a second on each file that includes intrinsics, so only one does, for the sake
# of the backend's header. lint-deep gives every kernel that backend.
VECTOR_BACKEND := $(or $(firstword $(BACKENDS_$(MACHINE))),portable)
TIDY_BACKEND := portable
tidy/engine/blocks/kernels/table.c: TIDY_BACKEND := $(VECTOR_BACKEND)
lint-deep:
	+@$(MAKE) $(PARALLEL) lint-tidy ANALYZER_NODES=225000 TIDY_BACKEND=$(VECTOR_BACKEND)

lint-tidy: $(addprefix tidy/,$(C_SOURCES))
tidy/docs/examples/project/%: INCLUDES += -Idocs/examples/project/src
tidy/%:
	@clang-tidy --quiet $* -- $(BASE_CFLAGS) $(INCLUDES) -I. $(TIDY_FLAGS) \
	    -Xclang -analyzer-config -Xclang max-nodes=$(ANALYZER_NODES) \
	    $(if $(findstring /kernels/,$*),$(ISA_$(TIDY_BACKEND)) -DBACKEND=$(TIDY_BACKEND) -DSIZE=8) \
	    2>/dev/null

# `make setup lint` installs it where it can.
ACTIONLINT = $(or $(shell command -v actionlint),$(wildcard $(BUILD)/tools/bin/actionlint))
NO_ACTIONLINT := actionlint is not installed, so the workflows were not checked
lint-workflows:
	$(if $(ACTIONLINT),$(ACTIONLINT) .github/workflows/*.yml docs/examples/*/.github/workflows/*.yml, \
	    @echo 'Skipped: $(NO_ACTIONLINT).' >&2 $(if $(REQUIRE_ACTIONLINT),&& false))

lint-scripts:
	$(PYTHON) -m flake8 $(call sources_named,*.py)
	$(PYTHON) -m mypy --strict --cache-dir $(BUILD)/mypy scripts/harness tools
	$(PYTHON) -m mypy --strict --cache-dir $(BUILD)/mypy-module python docs/examples/*.py
	shellcheck .ci/run $(call sources_named,*.sh) $(call sources_named,*.bash)

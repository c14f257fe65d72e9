# flipdrop-bench, and the targets that time things.

all: $(HELPERS)/flipdrop-bench

$(HELPERS)/flipdrop-bench: $(call objects,bench bench/workloads) $(OPS_OBJECTS)
	$(LINK)

# A checkout asks git. In a tarball, `make dist` or `git archive` has filled in bench/commit.txt.
ifeq ($(origin COMMIT),command line)
else ifneq ($(wildcard .git),)
COMMIT := $(shell git rev-parse --short=12 HEAD 2>/dev/null)$(if \
    $(shell git --no-optional-locks status --porcelain --untracked-files=no 2>/dev/null),-dirty)
else
COMMIT := $(shell grep -Eo '^[0-9a-f]{12}(-dirty)?' bench/commit.txt)
endif

# Rewritten only when it would change, and read by one small object.
BUILD_FACTS := $(OBJ)/bench/build_facts.h
c_string = "$(subst ",\",$(subst \,\\,$1))"
FACTS := static const char built_commit[] = $(call c_string,$(or $(COMMIT),unknown)), \
    built_flags[] = $(call c_string,$(FLAGS));
ifneq ($(FACTS),$(file <$(BUILD_FACTS)))
.PHONY: $(BUILD_FACTS)
endif
$(BUILD_FACTS):
	@mkdir -p $(@D); printf '%s\n' '$(subst ','\'',$(FACTS))' >$@

$(OBJ)/bench/machine.o tidy/bench/machine.c: $(BUILD_FACTS)
$(OBJ)/bench/machine.o tidy/bench/machine.c: INCLUDES += -I$(dir $(BUILD_FACTS))

.PHONY: bench regress
bench: all
	@mkdir -p $(BUILD)/results
	$(BUILD)/flipdrop bench --sweep all --json $(BUILD)/results/bench.json $(BENCH_FLAGS)

regress: all
	$(if $(BASE),,$(error name the revision to compare with, as in: make regress BASE=main))
	$(BUILD)/flipdrop regress '$(subst ','\'',$(BASE))' $(REGRESS_FLAGS)

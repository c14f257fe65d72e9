# `flipdrop check`, the fuzzers, and the evidence that they work.

HARNESS_OBJECTS := $(OBJ)/fuzz/registry.o $(filter-out $(OBJ)/fuzz/check/%,$(call objects,fuzz/*))
CHECK_OBJECTS := $(call objects,fuzz/check) $(HARNESS_OBJECTS)

# Their loops run billions of times, and are written to be vectorized.
$(addprefix $(OBJ)/,fuzz/othello/walker.o fuzz/othello/generate.o): LATE_CFLAGS := -O3

all: $(HELPERS)/flipdrop-check $(HELPERS)/harness.a

$(patsubst tests/unit/%.c,$(BUILD)/tests/%,$(wildcard tests/unit/test_fuzz_*.c)): $(CHECK_OBJECTS:$(OBJ)/fuzz/check/main.o=)

# Instrumented programs take all but the code under test from this, as candidate.mk's do. Tracing
# the decoders and the reference would halve the runs and teach the fuzzers nothing that the
# rule-level feedback does not.
$(HELPERS)/harness.a: $(OBJ)/fuzz/entry.o $(CHECK_OBJECTS) $(OPS_OBJECTS)
	$(call say,AR)rm -f $@ && $(AR) qcsD $@ $^ && $(OBJCOPY) --strip-debug -D $@

FUZZING_ENGINE ?= -fsanitize=fuzzer
$(HELPERS)/flipdrop-check:
	$(LINK)
$(HELPERS)/flipdrop-fuzzer:
	$(LINK) $(FUZZING_ENGINE)

ifndef PLAIN_HARNESS
$(HELPERS)/flipdrop-check: $(CHECK_OBJECTS) $(OPS_OBJECTS)
$(HELPERS)/flipdrop-fuzzer: $(OBJ)/fuzz/entry.o $(HARNESS_OBJECTS) $(OPS_OBJECTS)
else
$(HELPERS)/flipdrop-check $(HELPERS)/flipdrop-fuzzer: $(LIBRARY_OBJECTS) $(PLAIN_HARNESS)
# The archive holds the `main` of `check`, so the fuzzer's own must come before it.
$(HELPERS)/flipdrop-fuzzer: override LDFLAGS += -fsanitize=fuzzer -u LLVMFuzzerTestOneInput
FUZZING_ENGINE :=
# ASan checks a wide vector by a slow call, which took most of a fuzzer's time in these circuits.
# No index in them depends on the input or the backend, so ASan is left to the portable ones.
VECTOR_CIRCUITS := $(foreach backend,$(filter-out portable,$(ALL_BACKENDS)),$(CIRCUITS:=.$(backend)-%.o))
$(VECTOR_CIRCUITS): override KERNEL_CFLAGS += -fno-sanitize=address
endif

# Each of these builds `check` and a fuzzer in $(BUILD)/NAME.
SANITIZERS ?= -fsanitize=address,undefined -fno-sanitize-recover=all
INSTRUMENTED_CFLAGS := -O1 -gline-tables-only -fno-omit-frame-pointer $(SANITIZERS)
# An unrolled circuit compiles many times faster without the checks on each index. ASan
# still sees every access, and UBSan every shift.
LEAN_KERNELS := -fno-sanitize=pointer-overflow,alignment,null,object-size,array-bounds \
                -fno-sanitize=signed-integer-overflow,bool,enum -fno-sanitize-address-use-after-scope \
                -mllvm -asan-instrumentation-with-call-threshold=0
# -no-pie: a kernel with vm.mmap_rnd_bits = 32 may otherwise load the program where the ASan of
# clang 17 or older keeps its heap, and it then crashes at its start.
instrumented = $(MAKE) BUILD=$(BUILD)/$1 PLAIN_HARNESS=$< KERNEL_CFLAGS='$(LEAN_KERNELS)' $2 \
    LINKER='$$(CC) $$(CFLAGS) -no-pie' \
    $(addprefix $(BUILD)/$1/libexec/flipdrop/flipdrop-,check fuzzer)

.PHONY: with-libfuzzer with-afl with-coverage fuzz

# A run-time build is given the installed archive, beside its copy of the sources.
PLAIN_ARCHIVE := $(or $(wildcard harness.a),$(HELPERS)/harness.a)

with-libfuzzer: $(PLAIN_ARCHIVE)
	+@$(call instrumented,libfuzzer,CC=clang CFLAGS='$(INSTRUMENTED_CFLAGS) -fsanitize=fuzzer-no-link')

with-afl: $(PLAIN_ARCHIVE)
	+@AFL_QUIET=1 AFL_DONT_OPTIMIZE=1 AFL_LLVM_CMPLOG=1 \
	    $(call instrumented,afl,CC=afl-clang-fast CFLAGS='$(INSTRUMENTED_CFLAGS)')

with-coverage: $(PLAIN_ARCHIVE)
	+@$(MAKE) BUILD=$(BUILD)/coverage CC=clang $(BUILD)/coverage/libexec/flipdrop/flipdrop-fuzzer \
	    PLAIN_HARNESS=$< CFLAGS='-O0 -fprofile-instr-generate -fcoverage-mapping'

FUZZ_SECONDS ?= 1200
fuzz: all
	$(BUILD)/flipdrop fuzz --time $(FUZZ_SECONDS) --out $(BUILD)/campaign

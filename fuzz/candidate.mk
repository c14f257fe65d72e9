# The programs that fuzz a candidate. They test no engine, so they are only linked, from the
# harness as `make` built it. scripts/harness/fuzz/candidates.py runs this beside harness.a.

COMPILER_libfuzzer := clang
COMPILER_afl := AFL_QUIET=1 AFL_LLVM_CMPLOG=1 afl-clang-fast

# The candidate is loaded later. It needs all of the fuzzer's runtime, and the sanitizers' C++ parts.
# build.mk explains -no-pie.
LINK = mkdir -p $(@D) && $(COMPILER_$*) -o $@ -fsanitize=address,undefined -pthread -rdynamic \
    -no-pie -fsanitize-link-c++-runtime -Wl,--no-as-needed -lstdc++ -ldl

with-libfuzzer with-afl: with-%: $(addprefix build/%/libexec/flipdrop/flipdrop-,check fuzzer)

build/%/libexec/flipdrop/flipdrop-check: harness.a
	$(LINK) -fsanitize=fuzzer-no-link $<

build/%/libexec/flipdrop/flipdrop-fuzzer: harness.a
	$(LINK) -fsanitize=fuzzer -u LLVMFuzzerTestOneInput $<

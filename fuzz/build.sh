#!/bin/sh
# Builds every target for OSS-Fuzz or ClusterFuzzLite, from their usual variables.
set -eu
cd "$(dirname "$0")/.."
work=${WORK:-build}/oss-fuzz

make -j"$(nproc)" BUILD="$work" CC="$CC" CFLAGS="$CFLAGS" LINKER="$CXX $CXXFLAGS" \
    KERNEL_CFLAGS="\$(LEAN_KERNELS)" FUZZING_ENGINE="$LIB_FUZZING_ENGINE" \
    "$work/libexec/flipdrop/flipdrop-fuzzer" "$work/libexec/flipdrop/flipdrop-check"

# The one program runs the target that it is named after.
targets=$("$work/libexec/flipdrop/flipdrop-check" --list)
for target in $targets; do
    name=$OUT/$(printf %s "$target" | tr . _)
    cp "$work/libexec/flipdrop/flipdrop-fuzzer" "$name"
    rm -f "${name}_seed_corpus.zip"
    if [ -d "corpus/$target" ]; then
        zip -qjr "${name}_seed_corpus.zip" "corpus/$target"
    fi
    if [ -f "fuzz/dictionaries/$target.dict" ]; then
        cp "fuzz/dictionaries/$target.dict" "$name.dict"
    else
        printf '[libfuzzer]\nmax_len = 512\n' >"$name.options"
    fi
done

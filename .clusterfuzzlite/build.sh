#!/usr/bin/env bash
# Builds the fuzz targets for ClusterFuzzLite or OSS-Fuzz, which set CC, CXX, CFLAGS, CXXFLAGS,
# LIB_FUZZING_ENGINE, WORK and OUT. The targets that need an oracle are left out, since the
# machines that run them have no LLVM. Every other target must be complete, or the build fails.
set -euo pipefail
shopt -s failglob
cd "$(dirname "$0")/.."
# shellcheck source=ci/fuzzing.sh
source ci/fuzzing.sh

# All but those of the C and C++ runtimes, which are where the targets run.
libraries_of() {
    ldd "$1" | awk '/not found/ { print "there is no " $1 >"/dev/stderr"; exit 1 }
        /=>/ && $1 !~ /^lib(c|m|dl|rt|pthread|resolv|gcc_s|stdc\+\+)\.so/ { print $3 }'
}

# shellcheck disable=SC2016 # the loader expands it
cmake -S . -B "$WORK/build" -DCMAKE_BUILD_TYPE=None \
    -DCMAKE_C_FLAGS="$CFLAGS -DPROFCHECK_SANITIZED" \
    -DPROFCHECK_FUZZ=ON -DPROFCHECK_FUZZ_ENGINE=given -DPROFCHECK_SECCOMP=OFF \
    -DCMAKE_BUILD_RPATH='$ORIGIN/lib'
cmake --build "$WORK/build" -j "$(nproc)" --target fuzz-targets cases

mkdir -p "$OUT/lib"
for source in fuzz/targets/*.c; do
    target=$(basename "$source" .c)
    [[ $target != llvm-* ]] || continue
    name=fuzz-$target
    cp "$WORK/build/bin/$name" "$OUT"
    libraries_of "$WORK/build/bin/$name" | xargs -r cp -t "$OUT/lib"
    seeds=("$WORK/seeds/$target")
    dictionary=$(python3 -B fuzz/campaign/conduct.py seeds --cases "$WORK/build/cases/files" \
        "$target" "${seeds[0]}")
    [[ ! -d fuzz/corpus/$target ]] || seeds+=("fuzz/corpus/$target")
    zip -qr --must-match "$OUT/${name}_seed_corpus.zip" "${seeds[@]}" regress/fuzzed
    [[ ! $dictionary ]] || cp "$dictionary" "$OUT/$name.dict"
    printf '%s\n' '[libfuzzer]' "${libfuzzer_options[@]#-}" >"$OUT/$name.options"
done

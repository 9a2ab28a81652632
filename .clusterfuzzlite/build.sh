#!/usr/bin/env bash
# Builds the fuzz targets for ClusterFuzzLite or OSS-Fuzz, which set CC, CXX, CFLAGS, CXXFLAGS,
# LIB_FUZZING_ENGINE, WORK and OUT. The targets that need an oracle are left out, since the
# machines that run them have no LLVM.
set -euo pipefail
shopt -s nullglob
cd "$(dirname "$0")/.."
# shellcheck source=ci/fuzzing.sh
source ci/fuzzing.sh

# shellcheck disable=SC2016 # the loader expands it
cmake -S . -B "$WORK/build" -DCMAKE_BUILD_TYPE=None \
    -DCMAKE_C_FLAGS="$CFLAGS -DPROFCHECK_SANITIZED" \
    -DPROFCHECK_FUZZ=ON -DPROFCHECK_FUZZ_ENGINE=given -DPROFCHECK_SECCOMP=OFF \
    -DCMAKE_BUILD_RPATH='$ORIGIN/lib'
cmake --build "$WORK/build" -j "$(nproc)" --target fuzz-targets cases

mkdir -p "$OUT/lib"
for program in "$WORK"/build/bin/fuzz-*; do
    name=${program##*/} target=${program##*/fuzz-}
    [[ $target != llvm-* ]] || continue
    cp "$program" "$OUT"
    ldd "$program" | awk '/lib(cbor|md|yaml|z|dw|elf|zstd|lzma|bz2)[-.]/ { print $3 }' | xargs cp -t "$OUT/lib"
    if [[ -d fuzz/seeds/$target ]]; then
        seeds=("fuzz/seeds/$target") dictionary=fuzz/dictionaries/$target.dict
    else
        seeds=(corpus/*/{made,kept} "$WORK/build/cases/files")
        dictionary=fuzz/dictionaries/profiles.dict
    fi
    [[ ! -d fuzz/corpus/$target ]] || seeds+=("fuzz/corpus/$target")
    zip -qr "$OUT/${name}_seed_corpus.zip" "${seeds[@]}" regress/finds
    [[ ! -f $dictionary ]] || cp "$dictionary" "$OUT/$name.dict"
    printf '%s\n' '[libfuzzer]' "${libfuzzer_options[@]#-}" >"$OUT/$name.options"
done

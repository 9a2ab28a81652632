# shellcheck shell=bash
# Source it after lib.sh.

# Installs the LLVM releases to build an oracle against, and sets oracle_majors to a CMake list of
# them: those of 14, 19 and 22 that the distribution offers.
need_oracles() {
    local major packages=()
    oracle_majors=
    for major in 14 19 22; do
        if ! have apt-get || is_offered "llvm-$major-dev"; then
            packages+=("llvm-$major-dev")
            oracle_majors+=${oracle_majors:+;}$major
        fi
    done
    need g++ "${packages[@]}"
}

# Builds them in build/release, and tells the fuzz targets where they are.
build_oracles() {
    local bin=${root:?}/build/release/bin
    need_oracles
    quietly cmake -S "$root" --preset release -DPROFCHECK_TESTS=ON -DPROFCHECK_ORACLE=ON \
        "-DPROFCHECK_ORACLE_MAJORS=$oracle_majors"
    quietly cmake --build "$root/build/release" -j "${jobs:?}" --target oracles
    export PROFCHECK_ORACLES=$bin/oracle-${oracle_majors//;/:$bin/oracle-}
}

# from_conda FOLDER PACKAGE: into build/llvm/FOLDER.
from_conda() {
    local prefix=$root/build/llvm/$1
    [[ ! -d $prefix/conda-meta ]] || return 0
    have micromamba || die "the distribution lacks $2; install micromamba to get it from conda-forge"
    say "installing $2"
    quietly micromamba create -y -p "$prefix" --override-channels -c conda-forge "$2"
}

# need_release MAJOR: puts its tools on PATH under Debian's names, such as llvm-profdata-12.
need_release() {
    local major=$1 tools=$root/build/llvm/bin tool package=llvmdev=$1
    if have apt-get && is_offered "llvm-$major-dev"; then
        need "llvm-$major-dev"
        return
    fi
    ((major != 9)) || package=llvmdev=9.0.0 # its 9.0.1 is patched for cling
    from_conda "$major" "$package"
    mkdir -p "$tools"
    for tool in llvm-{config,cov,profdata,profgen}; do
        [[ ! -e $tools/../$major/bin/$tool ]] || ln -sf "../$major/bin/$tool" "$tools/$tool-$major"
    done
    [[ $PATH == "$tools":* ]] || PATH=$tools:$PATH
}

# build_oracles_of MAJOR...: any from 8 to 22, in build/releases. They are not optimised, since most
# only replay files.
build_oracles_of() {
    local major majors="$*" folder=$root/build/releases
    need g++ python3
    for major; do
        need_release "$major"
    done
    say "building the oracles of LLVM $majors"
    quietly cmake -S "$root" -B "$folder" -DPROFCHECK_FUZZ=ON -DPROFCHECK_ORACLE=ON \
        -DPROFCHECK_ORACLE_FLAGS=-O0 "-DPROFCHECK_ORACLE_MAJORS=${majors// /;}"
    quietly cmake --build "$folder" -j "$jobs" --target oracles
    export PROFCHECK_ORACLES=$folder/bin/oracle-${majors// /:$folder/bin/oracle-}
}

# The oracle for instrumentation profiles of LLVM 23, whose library comes with its clang.
build_oracle_23() {
    local folder=$root/build/releases
    need g++ llvm-22-dev
    from_conda clang-23 clang=23.1
    quietly cmake -S "$root" -B "$folder" -DPROFCHECK_FUZZ=ON -DPROFCHECK_ORACLE=ON \
        "-DPROFCHECK_LLVM_23_LIBRARY=$root/build/llvm/clang-23/lib/libLLVM.so.23.1"
    quietly cmake --build "$folder" --target oracle-23
    export PROFCHECK_ORACLE_23=$folder/bin/oracle-23
}

# Unpacks the few sources of LLVM 19 that fuzz/oracle/sanitized.cmake compiles.
need_llvm_source() {
    local folder=$root/build/llvm/source
    [[ ! -d $folder/llvm/lib/ProfileData ]] || return 0
    fetch_source llvm-toolchain-19 bookworm "$folder"
    tar -xf "$folder"/llvm-toolchain-19_*.orig.tar.xz -C "$folder" --strip-components=1 \
        --wildcards --no-wildcards-match-slash '*/llvm/lib/ProfileData/*'
    rm "$folder"/llvm-toolchain-19_*
}

# The oracle whose LLVM has ASan, assertions and branch counters, in build/oracle-asan.
build_sanitized_oracle() {
    local folder=$root/build/oracle-asan
    need clang-22 libclang-rt-22-dev llvm-19-dev libzstd-dev python3
    need_llvm_source
    say "building the oracle of LLVM 19 with ASan and assertions"
    quietly cmake -S "$root" -B "$folder" -DCMAKE_CXX_COMPILER=clang++-22 -DCMAKE_BUILD_TYPE=None \
        -DPROFCHECK_FUZZ=ON -DPROFCHECK_ORACLE=ON -DPROFCHECK_ORACLE_MAJORS=19 \
        "-DPROFCHECK_LLVM_SOURCE=$root/build/llvm/source/llvm"
    quietly cmake --build "$folder" -j "$jobs" --target oracle-asan-19
    export PROFCHECK_ORACLES=$folder/bin/oracle-asan-19
}

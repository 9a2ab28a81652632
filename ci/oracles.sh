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

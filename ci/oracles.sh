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

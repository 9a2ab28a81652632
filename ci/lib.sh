# shellcheck shell=bash
# What the scripts in ci/ share. Source it; it leaves the working folder alone.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
jobs=$(getconf _NPROCESSORS_ONLN)

# Enough to build the command.
# shellcheck disable=SC2034 # the scripts use it
build_packages=(gcc libc6-dev make cmake pkg-config libcbor-dev libmd-dev
    libseccomp-dev libyaml-dev zlib1g-dev libdw-dev libzstd-dev)

say() { printf '== %s\n' "$*" >&2; }

die() {
    printf '%s: %s\n' "${0##*/}" "$*" >&2
    exit 2
}

have() { command -v "$1" >/dev/null; }

# quietly COMMAND...: shows the output only on failure.
quietly() {
    local output
    output=$("$@" 2>&1) || {
        printf '%s\n' "$output" >&2
        return 1
    }
}

apt_get() {
    local invocation=(env DEBIAN_FRONTEND=noninteractive apt-get -y --no-install-recommends "$@")
    if ((EUID == 0)); then
        quietly "${invocation[@]}"
    elif have sudo; then
        quietly sudo "${invocation[@]}"
    else
        die "run this as root: apt-get $*"
    fi
}

refresh_package_lists() {
    [[ ${lists_are_fresh:-} ]] || apt_get update
    lists_are_fresh=yes
}

is_installed() { dpkg-query -W -f '${Status}' "$1" 2>/dev/null | grep -q 'ok installed'; }

is_offered() {
    is_installed "$1" && return
    refresh_package_lists
    LC_ALL=C apt-cache policy "$1" | grep 'Candidate: [0-9]' >/dev/null
}

# need PACKAGE...: installs those that are missing. Without apt it names them, and the build
# then tells which are really absent.
need() {
    if ! have apt-get; then
        say "this needs your system's equivalents of Debian's $*"
        return
    fi
    local package missing=()
    for package; do
        is_installed "$package" || missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0
    say "installing ${missing[*]}"
    refresh_package_lists
    apt_get install "${missing[@]}" || die "could not install ${missing[*]}"
}

# fetch_source PACKAGE SUITE FOLDER: downloads Debian's source package. apt gets lists of its own
# for this, so the system's need not have source packages, or that suite.
fetch_source() {
    local folder=$3
    need dpkg-dev xz-utils
    say "fetching Debian's source package of $1"
    mkdir -p "$folder/lists/partial"
    echo "deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg]" \
        "http://deb.debian.org/debian $2 main" >"$folder/sources.list"
    local apt=(apt-get -o "Dir::Etc::SourceList=$folder/sources.list" -o Dir::Etc::SourceParts=-
        -o "Dir::State::Lists=$folder/lists" -o Dir::Cache::pkgcache= -o Dir::Cache::srcpkgcache=)
    quietly "${apt[@]}" update
    (cd "$folder" && quietly "${apt[@]}" source --download-only "$1")
}

# Sets llvm to the major that lints, sanitizes and fuzzes: $LLVM_MAJOR, or else 22, or else the
# newest that the distribution offers.
choose_llvm() {
    llvm=${LLVM_MAJOR:-22}
    [[ ${LLVM_MAJOR:-} ]] || ! have apt-get && return
    for llvm in {22..14}; do
        is_offered "clang-$llvm" && return
    done
    die "the distribution offers no clang from 14 to 22"
}

# build PRESET [CMAKE_OPTION]...
build() {
    local preset=$1
    shift
    say "building $preset"
    quietly cmake -S "$root" --preset "$preset" "$@"
    quietly cmake --build "$root/build/$preset" -j "$jobs"
}

# build_for_tests TARGET...: in build/release, which keeps its other options.
build_for_tests() {
    need "${build_packages[@]}" libcmocka-dev python3
    quietly cmake -S "$root" --preset release -DPROFCHECK_TESTS=ON
    quietly cmake --build "$root/build/release" -j "$jobs" --target "$@"
}

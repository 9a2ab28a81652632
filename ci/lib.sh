# shellcheck shell=bash
# What the scripts in ci/ share. Source it; it leaves the working folder alone.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
jobs=$(getconf _NPROCESSORS_ONLN)

# Enough to build the command.
build_packages=(gcc libc6-dev make cmake pkg-config libarchive-dev libbz2-dev libcbor-dev
    libiberty-dev liblzma-dev libmd-dev libseccomp-dev libyaml-dev nettle-dev zlib1g-dev libzstd-dev)
# And the tests and fuzz targets.
test_packages=("${build_packages[@]}" libarchive-tools libcmocka-dev libdw-dev python3 time xz-utils
    zip zstd)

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

as_root() {
    if ((EUID == 0)); then
        "$@"
    elif have sudo; then
        sudo "$@"
    else
        die "run this as root: $*"
    fi
}

apt_get() {
    quietly as_root env DEBIAN_FRONTEND=noninteractive apt-get -y --no-install-recommends "$@"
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

# debian_archive FIELD: the REPO_URI or CODENAME of Debian's main archive, as apt is set up here.
debian_archive() {
    local answers
    refresh_package_lists
    answers=$(apt-get indextargets --format "\$($1)" 'Label: Debian' 'Identifier: Packages')
    [[ $answers ]] || die "apt is set up with no mirror of Debian"
    sort <<<"$answers" | sed -n 1p
}

# apt_in FOLDER TYPE SUITE APT_ARGUMENT...: runs apt-get in the folder, with a list of its own for
# that suite of Debian. So the system's need not have it, and stay as they are.
apt_in() {
    local folder=$1 mirror
    mirror=$(debian_archive REPO_URI)
    mkdir -p "$folder/lists/partial"
    echo "$2 [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $3 main" \
        >"$folder/sources.list"
    shift 3
    (cd "$folder" && quietly apt-get -o "Dir::Etc::SourceList=$folder/sources.list" \
        -o Dir::Etc::SourceParts=- -o "Dir::State::Lists=$folder/lists" \
        -o "Dir::Cache=$folder/lists" -o Dir::State::Status=/dev/null "$@")
}

# fetch_source PACKAGE SUITE FOLDER: downloads Debian's source package.
fetch_source() {
    need dpkg-dev xz-utils
    refresh_package_lists
    say "fetching Debian's source package of $1"
    apt_in "$3" deb-src "$2" update
    apt_in "$3" deb-src "$2" source --download-only "$1"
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

need_linters() { need "clang-format-$llvm" "clang-tidy-$llvm" shellcheck flake8 mypy; }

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
    need "${test_packages[@]}"
    quietly cmake -S "$root" --preset release -DPROFCHECK_TESTS=ON
    quietly cmake --build "$root/build/release" -j "$jobs" --target "$@"
}

# shellcheck shell=bash
# What scripts/demo and scripts/check share: getting the tools, and building.
# Sourcing this file changes to the top of the tree. A function that fails has said why on stderr.

cd "$(dirname "${BASH_SOURCE[0]}")/../.." || exit 1

ROOT=$PWD
CACHE=${XDG_CACHE_HOME:-$HOME/.cache}/genaware
JOBS=$(nproc)
# shellcheck disable=SC2034 # scripts/check reads it.
SUPPORTED_DOTNETS=(8 9 10 11)
NEWEST_ON_CONDA=10
BUILD_PACKAGES=(autoconf automake gcc libc6-dev libdw-dev libmicrohttpd-dev libsqlite3-dev make
    pkgconf python3 zlib1g-dev)

say() {
    printf '%s: %s\n' "${0##*/}" "$*" >&2
}

have() {
    command -v "$1" >/dev/null
}

# install_packages [PACKAGE...]: installs what is missing of these and of the build's own.
install_packages() {
    local package wanted=("${BUILD_PACKAGES[@]}" "$@") missing=() as_root=()
    if ! have apt-get; then
        say "no apt-get here, so assuming the equivalents of these Debian packages: ${wanted[*]}"
        return 0
    fi
    for package in "${wanted[@]}"; do
        if ! dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null |
            grep -x installed >/dev/null; then
            missing+=("$package")
        fi
    done
    ((${#missing[@]} > 0)) || return 0

    ((EUID == 0)) || as_root=(sudo)
    local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive
        apt-get -qq -o DPkg::Lock::Timeout=300)
    say "installing ${missing[*]}"
    # One unreachable source fails the update, though the others may have all that is needed.
    "${apt[@]}" update >&2 || say "apt-get update failed; trying the package lists at hand"
    if ! "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >&2; then
        say "cannot install packages; run as root: apt-get install ${missing[*]}"
        return 1
    fi
}

# from_conda FOLDER SPEC PROGRAM: prints the path of $CACHE/FOLDER/PROGRAM, after installing SPEC
# there from conda-forge if need be.
from_conda() {
    local prefix=$CACHE/$1 spec=$2 program=$CACHE/$1/$3
    if [[ ! -x $program ]]; then
        local create=(micromamba create -y -q -p "$prefix" -c conda-forge "$spec")
        if ! have micromamba; then
            say "$spec is missing; install it, or get micromamba and run: ${create[*]}"
            return 1
        fi
        say "installing $spec in $prefix"
        if ! "${create[@]}" >&2 || [[ ! -x $program ]]; then
            # Half an installation must not pass for a whole one next time.
            rm -rf "$prefix"
            say "this failed: ${create[*]}"
            return 1
        fi
    fi
    printf '%s\n' "$program"
}

# unpack_package PACKAGE: prints the folder of a Debian package's programs, after unpacking it in
# $CACHE if need be. This is for a server, which installing would start.
unpack_package() {
    local prefix=$CACHE/$1
    if [[ ! -d $prefix/root ]]; then
        say "unpacking $1 in $prefix"
        rm -rf "$prefix"
        mkdir -p "$prefix" || return 1
        (cd "$prefix" && apt-get -qq download "$1" && dpkg -x ./*.deb new && rm ./*.deb &&
            mv new root) >&2 || return 1
    fi
    printf '%s\n' "$prefix/root/usr/bin"
}

# from_npm FOLDER SPEC FILE: prints the path of $CACHE/FOLDER/node_modules/FILE, after installing
# SPEC there from npm if need be.
from_npm() {
    local prefix=$CACHE/$1 spec=$2 file=$CACHE/$1/node_modules/$3
    if [[ ! -e $file ]]; then
        have npm || install_packages npm
        if ! npm install --silent --no-audit --no-fund --prefix "$prefix" "$spec" >&2; then
            say "cannot install $spec from npm"
            return 1
        fi
    fi
    printf '%s\n' "$file"
}

# install_dotnet MAJOR: prints the path of a dotnet. One that conda-forge lacks comes from NuGet,
# without an SDK, and getting it needs a dotnet on PATH.
install_dotnet() {
    if (($1 <= NEWEST_ON_CONDA)); then
        from_conda "dotnet$1" "dotnet=$1" lib/dotnet/dotnet
    else
        "$ROOT/scripts/from-nuget" "dotnet$1"
    fi
}

# dotnet_major DOTNET: prints the major version of its newest runtime, which the tests use.
dotnet_major() {
    "$1" --list-runtimes | sed -n 's/^Microsoft\.NETCore\.App \([0-9]*\).*/\1/p' | sort -n | tail -1
}

# Makes sure that there is a dotnet on PATH.
need_dotnet() {
    local dotnet
    have dotnet && return 0
    dotnet=$(install_dotnet "$NEWEST_ON_CONDA") || return 1
    export DOTNET_ROOT=${dotnet%/*}
    export PATH=$DOTNET_ROOT:$PATH
}

# configure_in FOLDER [OPTION...]
configure_in() {
    local folder=$1
    shift
    autoreconf -i && mkdir -p "$folder" && (cd "$folder" && "$ROOT/configure" --quiet "$@")
}

# make_in FOLDER [ARGUMENT...]: prints only warnings, errors and test results. Automake's short
# lines ("CC file") are echoed by the rules themselves, and V=1 makes them leave that to make.
make_in() {
    make --silent V=1 -j "$JOBS" -C "$@"
}

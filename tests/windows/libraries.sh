#!/usr/bin/env bash
# Usage: libraries.sh PREFIX CONDA
# Puts Windows builds of what libcellar and its tests use into PREFIX, since Debian has none.
# The small libraries are built from the system's source packages; GLib is conda-forge's.
set -euo pipefail

prefix=$1
conda=$2
work=$prefix/work
target=x86_64-w64-mingw32

# An apt of its own, which takes sources from where the system's takes binaries, and needs no root.
private_apt() {
    apt-get -qq -o Dir::Etc::SourceList="$work/sources.list" -o Dir::Etc::SourceParts="$work/none" \
        -o Dir::State::Lists="$work/lists" -o Dir::Cache="$work/cache" \
        -o APT::Sandbox::User="$(id -un)" "$@"
}

# fetch_sources PACKAGE...
fetch_sources() {
    local release package
    release=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
    mkdir -p none lists/partial cache
    # shellcheck disable=SC2016 # The fields are apt's.
    apt-get indextargets --no-release-info --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' \
        'Identifier: Packages' "Release: $release" | sort -u >sources.list
    private_apt update
    private_apt source --download-only --only-source "$@"
    for package in "$@"; do
        mkdir "$package"
        tar -xf "$package"_*.orig.tar.?z -C "$package" --strip-components=1
    done
}

# describe NAME VERSION LIBRARIES, for pkg-config.
describe() {
    cat >"$prefix/lib/pkgconfig/$1.pc" <<TEXT
prefix=\${pcfiledir}/../..
Name: $1
Description: $1 for Windows
Version: $2
Cflags: -I\${prefix}/include
Libs: -L\${prefix}/lib $3
TEXT
}

# build NAME COMPILER_ARGUMENT...
build() {
    local name=$1
    mkdir "objects-$name"
    (cd "objects-$name" && "$target-gcc" -Os -w -c "${@:2}")
    "$target-ar" rcs "$prefix/lib/lib${name#lib}.a" "objects-$name"/*.o
    describe "$name" 0 "-l${name#lib}"
}

# The system's headers, changed for where a long has 32 bits. The DLL's package lacks glibconfig.h.
copy_glib_headers() {
    cp -r "$(pkg-config --variable=includedir glib-2.0)"/glib-2.0/glib{,.h} "$prefix/include"
    sed -E -e 's/signed long /signed long long /; s/(##U?L)\)/\1L)/; s/"l([iu]?)"/"ll\1"/' \
        -e 's/(SIZEOF_LONG) 8/\1 4/; /SIZE\s/s/LONG$/INT64/; /POINTER/s/\(g(u?)long\)/(g\1int64)/' \
        -e 's/G_OS_UNIX/G_OS_WIN32\n#define G_PLATFORM_WIN32/; s/int GPid/void *GPid/' \
        -e '/G_DIR_SEPARATOR/s|/|\\\\|; /G_SEARCHPATH_SEPARATOR/s/:/;/' \
        -e '/define (G_VA_COPY_AS_ARRAY|G_HAVE_GNUC_VISIBILITY|G_THREADS_IMPL_POSIX)/d' \
        "$(pkg-config --variable=libdir glib-2.0)/glib-2.0/include/glibconfig.h" \
        >"$prefix/include/glibconfig.h"
}

# Without its dependency on Microsoft's C runtime: Wine has its own.
fetch_glib() {
    "$conda" create --quiet --yes --no-deps --prefix "$work/conda" --override-channels \
        --channel conda-forge --platform win-64 libglib libintl libiconv pcre2
    mkdir -p "$prefix/bin"
    cp conda/Library/bin/*.dll "$prefix/bin"
    cp conda/Library/lib/glib-2.0.lib "$prefix/lib/libglib-2.0.dll.a"
    copy_glib_headers
    describe glib-2.0 "$(pkg-config --modversion glib-2.0)" -lglib-2.0
}

rm -rf "$prefix"
mkdir -p "$work" "$prefix/include" "$prefix/lib/pkgconfig"
cd "$work"

fetch_sources lz4 xxhash meshoptimizer jansson
cp lz4/lib/lz4{,hc}.h xxhash/xxhash.h meshoptimizer/src/meshoptimizer.h jansson/src/jansson.h \
    jansson/android/jansson_config.h "$prefix/include"
build liblz4 "$work"/lz4/lib/lz4{,hc}.c
build libxxhash "$work/xxhash/xxhash.c"
build meshoptimizer -fno-exceptions "$work"/meshoptimizer/src/{vertex,index}codec.cpp
touch jansson/src/jansson_private_config.h
build jansson -DHAVE_STDINT_H -I"$prefix/include" "$work"/jansson/src/*.c
fetch_glib

cd "$prefix"
rm -rf "$work"
touch complete

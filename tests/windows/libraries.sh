#!/usr/bin/env bash
# Usage: libraries.sh PREFIX
# Builds what libcellar and its tests use, for Windows, from the system's source packages.
set -euo pipefail

prefix=$1
here=$(cd "$(dirname "$0")" && pwd)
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
    (cd "objects-$name" && "$target-gcc" -O1 -w -c "${@:2}")
    "$target-ar" rcs "$prefix/lib/lib${name#lib}.a" "objects-$name"/*.o
    describe "$name" 0 "-l${name#lib}"
}

# Only its base library, and of that the tests use no part that needs what its set-up asks for.
build_glib() {
    local unused version
    for unused in libffi libpcre2-8 zlib; do
        describe "$unused" 99 ""
    done
    cp /usr/include/pcre2.h "$here/libintl.h" "$prefix/include"
    PKG_CONFIG_LIBDIR=$prefix/lib/pkgconfig meson setup glib-build glib2.0 \
        --cross-file "$here/mingw.ini" --buildtype=plain --default-library=static \
        --wrap-mode=nodownload -Dauto_features=disabled -Dtests=false \
        -Dc_args="['-w', '-I$prefix/include']" -Dc_link_args="['-L$prefix/lib']"
    ninja -C glib-build glib/libglib-2.0.a

    # An archive in a build folder only points to its objects.
    "$target-ar" t glib-build/glib/libglib-2.0.a | xargs -d '\n' "$target-ar" qcs "$prefix/lib/libglib.a"
    mkdir "$prefix/include/glib"
    cp -r glib2.0/glib/{g*.h,deprecated} glib-build/glib/g*.h "$prefix/include/glib"
    cp glib2.0/glib/glib.h glib-build/glib/glibconfig.h "$prefix/include"
    version=$(sed -n 's/^Version: //p' glib-build/meson-private/glib-2.0.pc)
    describe glib-2.0 "$version" "-lglib -lintl -lws2_32 -lole32 -lwinmm -lshlwapi -luuid"
}

rm -rf "$prefix"
mkdir -p "$work" "$prefix/include" "$prefix/lib/pkgconfig"
cd "$work"

fetch_sources lz4 xxhash meshoptimizer jansson glib2.0
cp lz4/lib/lz4{,hc}.h xxhash/xxhash.h meshoptimizer/src/meshoptimizer.h jansson/src/jansson.h \
    jansson/android/jansson_config.h "$prefix/include"
build liblz4 "$work"/lz4/lib/lz4{,hc}.c
build libxxhash "$work/xxhash/xxhash.c"
build meshoptimizer -fno-exceptions "$work"/meshoptimizer/src/{vertex,index}codec.cpp
touch jansson/src/jansson_private_config.h
build jansson -DHAVE_STDINT_H -I"$prefix/include" "$work"/jansson/src/*.c
build intl "$here/libintl.c"
build_glib

cd "$prefix"
rm -rf "$work"
touch complete

#!/usr/bin/env bash
# make_deb.sh BUILD OUT [PACKAGE...]: packs a meson build whose prefix is /usr, and prints the
# package's path. The packages named are those that the programs load only as they run.
set -euo pipefail
shopt -s inherit_errexit
umask 022

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
build=$(realpath "$1")
out=$(realpath --canonicalize-missing "$2")
loaded_packages=("${@:3}")

# The Debian tools expect to run beside a folder named debian.
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
tree=$work/debian/cellar

build_option() {
    meson introspect --buildoptions "$build" | python3 -c '
import json, sys
print(*(option["value"] for option in json.load(sys.stdin) if option["name"] == sys.argv[1]))' "$1"
}

print_copyright() {
    printf 'Cellar\n\n'
    cat "$root/LICENSE"
    if [[ -n $meshoptimizer ]]; then
        printf '\n\n/usr/%s/cellar/libmeshoptimizer.so is meshoptimizer\n\n' "$libdir"
        sed -n '/^ \* Copyright (c)/,/^ \*\// s/^ \*[ /]\?//p' \
            "$meshoptimizer/include/meshoptimizer.h"
    fi
    printf '\n\ncellar-preview and cellar-editor hold inline functions of cglm\n\n'
    cat /usr/share/doc/libcglm-dev/copyright
}

print_library_dependencies() {
    printf 'Source: cellar\n\nPackage: cellar\nArchitecture: any\n' >debian/control
    # A bundled meshoptimizer has no version in its name, and needs none.
    dpkg-shlibdeps -O -xcellar --warnings=0 -l"$tree/usr/$libdir" -l"$tree/usr/$libdir/cellar" \
        "${binaries[@]}" 2> >(grep -v "version from library name 'libmeshoptimizer.so'" >&2) |
        sed -n 's/^shlibs:Depends=//p'
}

print_control() {
    local libraries others
    libraries=$(print_library_dependencies)
    others=$(printf ', %s' "${loaded_packages[@]}")
    cat <<TEXT
Package: cellar
Version: $version
Architecture: $architecture
Maintainer: ${DEBFULLNAME:-The Cellar contributors}${DEBEMAIL:+ <$DEBEMAIL>}
Installed-Size: $(du -sk --apparent-size "$tree/usr" | cut -f1)
Depends: $libraries${loaded_packages[*]:+$others}
Suggests: bash-completion, pkg-config, liblz4-dev, libxxhash-dev, libmeshoptimizer-dev
Section: graphics
Priority: optional
Description: world-streaming cooker, library and editor
 Cellar cuts a world that is too big for memory into cells, and streams them
 around any number of viewers inside a hard memory budget.
 .
 This package holds the cellar command, the editor, and libcellar with its header.
TEXT
}

libdir=$(build_option libdir)
meshoptimizer=$(build_option meshoptimizer_prefix)
architecture=$(dpkg --print-architecture)
cd "$work"
meson install --no-rebuild --quiet --destdir "$tree" -C "$build" >&2
version=$("$tree/usr/bin/cellar" --version | cut -d' ' -f2)

mapfile -t binaries < <(find "$tree" -type f \( -path '*/usr/bin/*' -o -name '*.so*' \) | sort)
strip --strip-unneeded --remove-section=.comment "${binaries[@]}"
strip --strip-debug --enable-deterministic-archives "$tree/usr/$libdir/libcellar.a"
find "$tree/usr/$libdir" -type f -exec chmod 644 {} +

mkdir -p "$tree/DEBIAN" "$tree/usr/share/doc/cellar/docs" "$out"
print_copyright >"$tree/usr/share/doc/cellar/copyright"
cp "$root"/{README.md,LICENSE} "$tree/usr/share/doc/cellar"
cp -R --no-preserve=mode "$root"/docs/* "$tree/usr/share/doc/cellar/docs"
if grep -rlF -e "$root/" -e "$build/" -e "${meshoptimizer:-$root}/" "$tree/usr" >&2; then
    # Not an error: a checkout in /cellar, say, is found in honest text too.
    echo "make_deb.sh: warning: those files seem to hold a path of this machine" >&2
fi
gzip -9 --no-name "$tree"/usr/share/man/man1/*

echo "libcellar 0 cellar (>= $version)" >"$tree/DEBIAN/shlibs"
echo "activate-noawait ldconfig" >"$tree/DEBIAN/triggers"
print_control >"$tree/DEBIAN/control"
(cd "$tree" && find usr -type f -print0 | sort -z | xargs -0 md5sum >DEBIAN/md5sums)

package=$out/cellar_${version}_$architecture.deb
dpkg-deb --root-owner-group --build "$tree" "$package" >/dev/null
echo "$package"

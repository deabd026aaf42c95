#!/usr/bin/env bash
# freeze.sh BUILD: cooks source/ into a folder named for this version, with a trace and its facts.
# Once that version is released its folder never changes: raise the version first.
set -euo pipefail

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
build=$(realpath "$1")
cellar=$build/cook/cli/cellar
version=$("$cellar" --version | cut -d' ' -f2)

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp -R "$here/source" "$work"
python3 "$here/write_assets.py" "$work/source"

# Relative paths keep this machine's out of the trace.
mkdir "$work/frozen"
cd "$work/frozen"
cp ../source/route.csv .
"$cellar" cook ../source -o cooked --no-cache
"$cellar" fly cooked --route route.csv --level 0 --layer fair --trace flight.trace >/dev/null
"$build/tests/frozen/test_frozen" --freeze "$PWD" >/dev/null

rm -rf "${here:?}/$version"
cp -R "$work/frozen" "$here/$version"
echo "wrote $here/$version"

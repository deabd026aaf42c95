"""Checks libcellar as a game gets it, and prints TAP. These are about files, not calls."""

import argparse
import os
import re
import shutil
import sys
from pathlib import Path

import abi
from harness import ROOT, run, run_tests

MAX_STRIPPED_BYTES = 400_000

GAME = """
project('game', 'c')
executable('game', 'endless.c', dependencies: [
  dependency('cellar', default_options: ['default_library=static']),
  meson.get_compiler('c').find_library('m'),
])
"""


def defined_names(options: argparse.Namespace, *arguments: object) -> set[str]:
    listing = run(f"{options.binutils}nm", "--defined-only", "--extern-only", *arguments)
    return set(re.findall(r"^[0-9a-f]+ \w (\S+)$", listing, re.MULTILINE))


def exported_names(options: argparse.Namespace) -> set[str]:
    if options.shared.suffix != ".dll":
        return defined_names(options, "--dynamic", options.shared)
    listing = run(f"{options.binutils}objdump", "--private-headers", options.shared)
    table = listing.partition("[Ordinal/Name Pointer] Table")[2].partition("\n\n")[0]
    return set(re.findall(r"\] .*?(\S+)$", table, re.MULTILINE))


def test_exports_are_the_header(options: argparse.Namespace, _scratch: Path) -> None:
    declared = set(abi.declared_functions(abi.HEADER.read_text(encoding="utf-8")))
    exported = exported_names(options)
    assert "cellar_world_open" in declared
    assert exported == declared, f"exported or declared, but not both: {exported ^ declared}"


def test_static_names_have_the_prefix(options: argparse.Namespace, _scratch: Path) -> None:
    names = defined_names(options, options.static)
    assert "cellar_world_open" in names
    # What begins with a dot is the compiler's, and cannot clash with a name in C.
    strays = {name for name in names if not name.startswith(("cellar_", "CELLAR_", "."))}
    assert not strays, f"a game's own names could clash with {strays}"


def test_is_small(options: argparse.Namespace, scratch: Path) -> None:
    stripped = scratch / "stripped"
    run(f"{options.binutils}strip", "-o", stripped, options.shared)
    size = stripped.stat().st_size
    print(f"# {options.shared.name} is {size} bytes stripped")
    assert size < MAX_STRIPPED_BYTES


def test_needs_only_windows(options: argparse.Namespace, _scratch: Path) -> None:
    listing = run(f"{options.binutils}objdump", "--private-headers", options.shared)
    needed = {name.lower() for name in re.findall(r"DLL Name: (\S+)", listing)}
    assert needed == {"kernel32.dll", "msvcrt.dll", "ws2_32.dll"}, needed


def test_is_a_subproject_without_glib(_options: argparse.Namespace, scratch: Path) -> None:
    game = scratch / "game"
    (game / "subprojects").mkdir(parents=True)
    (game / "subprojects/cellar").symlink_to(ROOT)
    (game / "meson.build").write_text(GAME, encoding="utf-8")
    shutil.copy(ROOT / "docs/examples/endless.c", game)

    only_packages = scratch / "pkgconfig"
    only_packages.mkdir()
    for package in ("liblz4", "libxxhash"):
        folder = run("pkg-config", "--variable=pcfiledir", package).strip()
        shutil.copy(Path(folder, f"{package}.pc"), only_packages)
    env = os.environ | {"PKG_CONFIG_LIBDIR": str(only_packages), "PKG_CONFIG_PATH": ""}

    build = game / "build"
    run("meson", "setup", "--buildtype=plain", "--force-fallback-for=cellar", build, game, env=env)
    run("ninja", "-C", build, "game")
    run(build / "game")
    needed = re.findall(r"NEEDED +(\S+)", run("objdump", "--private-headers", build / "game"))
    allowed = ("libc.", "libm.", "ld-", "liblz4.", "libxxhash.", "libmeshoptimizer.")
    assert needed and all(name.startswith(allowed) for name in needed), needed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("static", type=Path)
    parser.add_argument("--binutils", default="", help="the prefix of a cross build's tools")
    options = parser.parse_args()

    tests = [test_exports_are_the_header, test_static_names_have_the_prefix, test_is_small]
    if options.binutils:
        tests.append(test_needs_only_windows)
    else:
        tests.append(test_is_a_subproject_without_glib)

    return run_tests("packaging", tests, options)


if __name__ == "__main__":
    sys.exit(main())

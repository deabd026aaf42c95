"""Installs the build into an empty folder, uses what is there, and prints TAP."""

import argparse
import json
import os
import re
import sys
import tempfile
from argparse import Namespace
from pathlib import Path
from unittest import SkipTest

from harness import ROOT, need_program, run, run_tests

FROZEN = ROOT / "tests/frozen/0.1.0"

# Prints what is offered for the last word. Outside a terminal, compopt has nothing to act on.
COMPLETE = r"""
source "$1"
compopt() { echo "<$2>"; }
COMP_WORDS=("${@:2}")
COMP_CWORD=$(($# - 2))
_cellar "$2"
printf '%s\n' "${COMPREPLY[@]}"
"""


def commands(options: Namespace) -> list[str]:
    overview = run(options.cellar, "--help").partition("\nExample:")[0]
    listed = re.findall(r"^  (\w+)  ", overview, re.MULTILINE)
    assert {"cook", "render", "edit"} <= set(listed)
    return [name for name in listed if name != "edit" or options.editor]


def complete(options: Namespace, *words: str) -> set[str]:
    script = options.data / "bash-completion/completions/cellar"
    return set(run("bash", "-c", COMPLETE, "bash", script, options.cellar, *words).split())


def link_and_run(options: Namespace, scratch: Path, own: list[str], asked: list[str]) -> list[str]:
    """Builds the smallest host with the installed pkg-config file alone; gives what it loads."""
    env = os.environ | {"PKG_CONFIG_LIBDIR": str(options.lib / "pkgconfig"), "PKG_CONFIG_PATH": ""}
    moved = f"--define-variable=prefix={options.root}"
    flags = run("pkg-config", moved, *asked, "--cflags", "--libs", "cellar", env=env).split()
    folders = [flag for flag in flags if "/" in flag]
    assert all(str(options.root) in flag for flag in folders), folders

    game = scratch / "game"
    run("cc", ROOT / "docs/examples/minimal.c", "-o", game, *own, *flags)
    assert re.match(r"[1-9]\d* triangles", run(game, FROZEN / "cooked"))
    return re.findall(r"NEEDED +(\S+)", run("objdump", "--private-headers", game))


def test_links_as_shared(options: Namespace, scratch: Path) -> None:
    needed = link_and_run(options, scratch, [f"-Wl,-rpath,{options.lib}"], [])
    assert "libcellar.so.0" in needed, needed


def test_links_as_static(options: Namespace, scratch: Path) -> None:
    needed = link_and_run(options, scratch, ["-l:libcellar.a", "-Wl,--as-needed"], ["--static"])
    assert "libcellar.so.0" not in needed, needed


def test_options_are_in_pages_and_completion(options: Namespace, _scratch: Path) -> None:
    overview = (options.pages / "cellar.1").read_text(encoding="ascii")
    for command in commands(options):
        help_text = run(options.cellar, command, "--help")
        named = set(re.findall(r"^  (?:-\w, )?(--[\w-]+)", help_text, re.MULTILINE))
        page = (options.pages / f"cellar-{command}.1").read_text(encoding="ascii")
        terms = re.findall(r"^\\fB(?:-\w, )?(--[\w-]+)", page.replace(r"\-", "-"), re.MULTILINE)
        assert len(named) > 1 and set(terms) == named, f"{command}: {set(terms) ^ named}"
        assert complete(options, command, "-") == named, command
        assert f"cellar\\-{command} (1)" in overview, command


def test_pages_are_sound(options: Namespace, _scratch: Path) -> None:
    need_program("mandoc")
    pages = [options.pages / f"cellar-{command}.1" for command in commands(options)]
    # Warnings are no measure: one is about the date, which a repeatable build cannot give.
    run("mandoc", "-T", "lint", "-W", "error", options.pages / "cellar.1", *pages)


def test_completes_values(options: Namespace, _scratch: Path) -> None:
    expected = {
        ("re",): {"render", "replay"},
        ("cook", ""): {"<default>"},
        ("cook", "--textures", ""): {"bc", "rgba"},
        ("cook", "--textures", "="): {"bc", "rgba"},
        ("cook", "--up", "=", "-"): {"-y"},
        ("cook", "--collision", "m"): {"mesh", "<default>"},
        ("cook", "-o", ""): {"<dirnames>"},
        ("fly", "--strict", ""): {"<dirnames>"},
        ("fly", "--memory", ""): set(),
        ("fly", "--route", ""): {"<default>"},
        ("render", "--overlay", "b"): {"boxes"},
        ("render", "--overlay", "levels,w"): {"levels,wireframe"},
        ("nonsense", "-"): set(),
    }
    for words, offers in expected.items():
        found = complete(options, *words)
        assert found == offers, f"{words}: {found}"


def test_desktop_entry_is_valid(options: Namespace, _scratch: Path) -> None:
    entry = options.data / "applications/cellar.desktop"
    assert entry.exists() == options.editor
    if options.editor:
        need_program("desktop-file-validate")
        assert run("desktop-file-validate", entry) == ""
        keys = dict(re.findall(r"^(\w+)=(.*)", entry.read_text(encoding="utf-8"), re.MULTILINE))
        assert (options.data / f"icons/hicolor/scalable/apps/{keys['Icon']}.svg").exists()
        assert options.cellar.with_name(keys["TryExec"]).exists()


def test_schema_validates(options: Namespace, _scratch: Path) -> None:
    try:
        from jsonschema import Draft7Validator
    except ImportError as missing:
        raise SkipTest("Python has no jsonschema") from missing

    schema = json.loads((options.data / "cellar/world.schema.json").read_bytes())
    Draft7Validator.check_schema(schema)
    validator = Draft7Validator(schema)
    world = json.loads((ROOT / "tests/frozen/source/world.json").read_bytes())
    faults = [fault.message for fault in validator.iter_errors(world)]
    assert not faults, faults
    assert not validator.is_valid(world | {"assets": {"pine": {"sauce": "pine.glb"}}})


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    options = parser.parse_args()
    introspected = json.loads((options.build / "meson-info/intro-buildoptions.json").read_bytes())
    settings = {option["name"]: option["value"] for option in introspected}

    with tempfile.TemporaryDirectory(prefix="cellar-test-") as destination:
        run("meson", "install", "--no-rebuild", "-C", options.build, "--destdir", destination)
        options.root = Path(destination + settings["prefix"])
        options.cellar = options.root / settings["bindir"] / "cellar"
        options.lib = options.root / settings["libdir"]
        options.data = options.root / settings["datadir"]
        options.pages = options.root / settings["mandir"] / "man1"
        options.editor = settings["editor"]
        tests = [test_links_as_shared, test_links_as_static,
                 test_options_are_in_pages_and_completion, test_pages_are_sound,
                 test_completes_values, test_desktop_entry_is_valid, test_schema_validates]
        return run_tests("installed", tests, options)


if __name__ == "__main__":
    sys.exit(main())

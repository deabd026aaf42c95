"""Checks that no two files define one name, and prints TAP.

The compiler sees a file at a time, and a linker takes the first of two archives' functions.
"""

import re
import sys
from argparse import Namespace
from collections import defaultdict
from pathlib import Path

from harness import ROOT, run_tests

ROOMS = ("formats", "runtime", "cook", "preview", "editor")
TYPE = r"^(?:typedef )?(?:struct|union|enum) (cellar_\w+) \{"
FUNCTION = r"^(?!static|typedef|return)\w[\w *]*?\b(cellar_\w+)\([^;{]*\) \{"


def assert_defined_once(pattern: str, sample: str) -> None:
    homes: dict[str, set[str]] = defaultdict(set)
    for room in ROOMS:
        for path in (ROOT / room).rglob("*.[ch]"):
            # These stand in for the POSIX files.
            if not path.name.startswith("windows"):
                for name in re.findall(pattern, path.read_text(encoding="utf-8"), re.MULTILINE):
                    homes[name].add(str(path.relative_to(ROOT)))
    assert sample in homes
    shared = {name: sorted(paths) for name, paths in homes.items() if len(paths) > 1}
    assert not shared, f"rename one of each: {shared}"


def test_each_type_is_defined_once(_options: Namespace, _scratch: Path) -> None:
    assert_defined_once(TYPE, "cellar_world_desc")


def test_each_function_is_defined_once(_options: Namespace, _scratch: Path) -> None:
    assert_defined_once(FUNCTION, "cellar_world_open")


if __name__ == "__main__":
    TESTS = [test_each_type_is_defined_once, test_each_function_is_defined_once]
    sys.exit(run_tests("names", TESTS, Namespace()))

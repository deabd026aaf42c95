"""Checks that libcellar's ABI has only grown since its baseline, and prints TAP."""

import os
import re
import subprocess
import sys
from argparse import Namespace
from pathlib import Path
from unittest import SkipTest

import abi
from harness import need_program, run_tests

SMALL_HEADER = """
#define CELLAR_API
typedef enum cellar_mood { CELLAR_CALM, CELLAR_WILD } cellar_mood;
typedef unsigned cellar_id;
typedef struct cellar_desc {
    unsigned size; float low; float high; void (*call)(int); char last;
} cellar_desc;
CELLAR_API void cellar_open(const cellar_desc *desc, int flags);
CELLAR_API void cellar_close(void);
"""

# What is replaced, and by what.
GROWTH = [
    ("char last;", "char last; double added;"),
    ("char last;", "char last; char reserved[7];"),
    ("CELLAR_WILD", "CELLAR_WILD, CELLAR_NEW"),
    ("close(void);", "close(void);\nCELLAR_API int cellar_new(void);"),
]
# The same, and the break that must be found.
BREAKS = [
    ("CELLAR_API void cellar_close(void);", "", "function cellar_close is gone"),
    ("int flags", "long flags", "function cellar_open was"),
    ("float low; float high;", "float high; float low;", "field cellar_desc.low was"),
    ("unsigned size;", "float size;", "field cellar_desc.size was"),
    ("(*call)(int)", "(*call)(int, int)", "field cellar_desc.call was"),
    ("char last;", "char last; char tucked;", "field cellar_desc.tucked lies within"),
    ("CELLAR_CALM,", "CELLAR_CALM, CELLAR_EARLY,", "constant CELLAR_WILD was"),
    ("unsigned cellar_id", "long cellar_id", "typedef cellar_id was"),
]


def breaks_after(edits: list[tuple[str, str]], scratch: Path) -> list[str]:
    need_program("abidw")
    header = SMALL_HEADER
    for before, after in edits:
        assert before in header, before
        header = header.replace(before, after)
    return abi.find_breaks(abi.list_facts(SMALL_HEADER, scratch), abi.list_facts(header, scratch))


def test_keeps_its_baseline(_options: Namespace, scratch: Path) -> None:
    need_program("abidw")
    if sys.maxsize < 2**32:
        raise SkipTest("the baseline is for 64-bit systems")
    baseline = abi.read_baseline()
    assert "function cellar_world_open" in baseline
    facts = abi.list_facts(abi.HEADER.read_text(encoding="utf-8"), scratch)
    breaks = abi.find_breaks(baseline, facts)
    assert not breaks, "cellar.h breaks existing programs:\n" + "\n".join(breaks)


def test_no_struct_ends_in_padding(_options: Namespace, _scratch: Path) -> None:
    """A program may leave anything there, and its struct's size says that it has been set."""
    command = ["gcc", "-fsyntax-only", "-Wpadded", "-x", "c", str(abi.HEADER)]
    english = os.environ | {"LC_ALL": "C"}
    warnings = subprocess.run(command, capture_output=True, text=True, env=english, check=True)
    assert "padding struct to align" in warnings.stderr
    padded = re.findall(r"padding struct size .*\n.*\} (\w+);", warnings.stderr)
    assert not padded, f"reorder their fields, or add one that is `reserved`: {padded}"


def test_growth_passes(_options: Namespace, scratch: Path) -> None:
    breaks = breaks_after(GROWTH, scratch)
    assert not breaks, breaks


def test_breaks_are_found_beside_growth(_options: Namespace, scratch: Path) -> None:
    breaks = breaks_after([GROWTH[0]] + [edit[:2] for edit in BREAKS], scratch)
    for _, _, expected in BREAKS:
        assert any(found.startswith(expected) for found in breaks), f"{expected}: {breaks}"


if __name__ == "__main__":
    TESTS = [test_keeps_its_baseline, test_no_struct_ends_in_padding, test_growth_passes,
             test_breaks_are_found_beside_growth]
    sys.exit(run_tests("abi", TESTS, Namespace()))

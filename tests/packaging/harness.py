"""What the packaging tests share: running a program, and reporting in TAP."""

import shutil
import subprocess
import sys
import tempfile
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path
from unittest import SkipTest

ROOT = Path(__file__).resolve().parents[2]

# It gets the command line and an empty folder.
Test = Callable[[Namespace, Path], None]


def run(*command: object, env: dict[str, str] | None = None) -> str:
    words = [str(word) for word in command]
    done = subprocess.run(words, capture_output=True, encoding="utf-8", env=env, check=False)
    assert done.returncode == 0, f"{' '.join(words)}\n{done.stdout}{done.stderr}"
    return done.stdout


def run_tests(suite: str, tests: list[Test], options: Namespace) -> int:
    print(f"1..{len(tests)}")
    status = 0
    for number, test in enumerate(tests, 1):
        name = f"/{suite}/" + test.__name__.removeprefix("test_").replace("_", "-")
        with tempfile.TemporaryDirectory(prefix="cellar-test-") as scratch:
            try:
                test(options, Path(scratch))
                print(f"ok {number} {name}")
            except SkipTest as reason:
                print(f"ok {number} {name} # SKIP {reason}")
            except AssertionError as fault:
                print(fault, file=sys.stderr)
                print(f"not ok {number} {name}")
                status = 1
    return status


def need_program(name: str) -> None:
    if shutil.which(name) is None:
        raise SkipTest(f"{name} is not installed")

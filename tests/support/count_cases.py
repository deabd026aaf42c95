"""Counts the GLib test cases in the logs of `meson test`, for the build folders given.

Meson counts programs, not their cases. Python is there wherever meson is.
"""

import json
import sys
from collections import Counter
from pathlib import Path


def verdicts(program: dict) -> list[tuple[str, str]]:
    """(verdict, description) for each case, from the TAP that the program printed."""
    found = []
    for line in program["stdout"].splitlines():
        if line.startswith("not ok "):
            found.append(("failed", line.split(" ", 3)[-1]))
        elif line.startswith("ok "):
            found.append(("skipped" if "# SKIP" in line else "passed", line.split(" ", 2)[-1]))

    # A crash, a leak or a timeout shows only in how the program ended.
    ended_well = program["result"] in ("OK", "SKIP") and program["returncode"] in (0, 77)
    if not ended_well and all(verdict != "failed" for verdict, _ in found):
        found.append(("failed", f"{program['result']} with status {program['returncode']}"))
    return found


def count(folder: Path) -> Counter:
    log = folder / "meson-logs" / "testlog.json"
    if not log.exists():
        print(f"failed: {folder.name}: no test ran")
        return Counter(failed=1)

    totals: Counter = Counter()
    for line in log.read_text(encoding="utf-8").splitlines():
        program = json.loads(line)
        for verdict, description in verdicts(program):
            totals[verdict] += 1
            if verdict != "passed":
                print(f"{verdict}: {folder.name}: {program['name']}: {description}")
    return totals


def main() -> int:
    totals = sum((count(Path(folder)) for folder in sys.argv[1:]), Counter())
    if totals["skipped"]:
        print(f"{totals['skipped']} skipped")
    print(f"{totals['passed']} passed, {totals['failed']} failed")
    return 0 if totals["passed"] and not totals["failed"] else 1


if __name__ == "__main__":
    sys.exit(main())

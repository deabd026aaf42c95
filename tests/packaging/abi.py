"""Lists libcellar's ABI, a fact a line, from abidw's reading of the public header.

Run as a program, it renews the baseline. abidiff is not the judge: once told to allow fields at
the end of a struct, it also lets other changes to that struct pass.
"""

import re
import tempfile
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from harness import ROOT, run

HEADER = ROOT / "runtime/include/cellar.h"
BASELINE = Path(__file__).with_name("abi.txt")
HEADING = "# libcellar's ABI on 64-bit systems, in bytes. `./dev freeze abi` writes it.\n"
PROBE = "probe_"

# From what a fact is about, like "field cellar_pose.flags", to the fact, like "at 4: uint32_t".
Facts = dict[str, str]


def declared_functions(header: str) -> list[str]:
    return re.findall(r"^CELLAR_API [^(]*\b(cellar_\w+)\(", header, re.MULTILINE)


def read_corpus(header: str, scratch: Path) -> Element:
    """A pointer to each function gives its type, with no debug build of the library."""
    probes = [f"__typeof__({name}) *{PROBE}{name};\n" for name in declared_functions(header)]
    source, library = scratch / "probe.c", scratch / "probe.so"
    source.write_text(header + "".join(probes), encoding="utf-8")
    run("gcc", "-shared", "-g", "-fno-eliminate-unused-debug-types", source, "-o", library)
    return ElementTree.fromstring(run("abidw", "--load-all-types", library))


def spell(types: dict[str, Element], user: Element) -> str:
    """The type of a field, a parameter or another type, to be read from right to left."""
    node = types[user.attrib["type-id"]]
    if node.tag == "pointer-type-def":
        return spell(types, node) + "*"
    if node.tag == "qualified-type-def":
        qualifiers = [word for word in ("const", "volatile") if node.get(word) == "yes"]
        return " ".join([spell(types, node), *qualifiers])
    if node.tag == "array-type-def":
        return spell(types, node) + "".join(f"[{side.attrib['length']}]" for side in node)
    if node.tag == "function-type":
        parameters = ", ".join(spell(types, each) for each in node.findall("parameter"))
        return f"{spell(types, node.findall('return')[0])}({parameters})"
    return node.attrib["name"]


def struct_facts(types: dict[str, Element], struct: Element) -> Facts:
    name = struct.attrib["name"]
    facts = {f"struct {name}": str(int(struct.attrib["size-in-bits"]) // 8)}
    for member in struct.findall("data-member"):
        field = member[0]
        offset = int(member.attrib["layout-offset-in-bits"]) // 8
        facts[f"field {name}.{field.attrib['name']}"] = f"at {offset}: {spell(types, field)}"
    return facts


def list_facts(header: str, scratch: Path) -> Facts:
    nodes = read_corpus(header, scratch).findall("abi-instr/*")
    types = {node.attrib["id"]: node for node in nodes if "id" in node.attrib}
    facts: Facts = {}
    for node in sorted(nodes, key=lambda node: (node.tag, node.get("name", ""))):
        name = node.get("name", "")
        if node.tag == "var-decl":
            facts[f"function {name.removeprefix(PROBE)}"] = spell(types, node).removesuffix("*")
        elif node.tag == "enum-decl":
            for each in node.findall("enumerator"):
                facts[f"constant {each.attrib['name']}"] = each.attrib["value"]
        elif not name.startswith("cellar_"):
            continue
        elif node.tag == "class-decl" and node.get("is-declaration-only") != "yes":
            facts |= struct_facts(types, node)
        elif node.tag == "typedef-decl" and spell(types, node) != name:
            facts[f"typedef {name}"] = spell(types, node)
    return facts


def read_baseline() -> Facts:
    lines = BASELINE.read_text(encoding="utf-8").removeprefix(HEADING).splitlines()
    return dict(line.split(" = ") for line in lines)


def find_breaks(old: Facts, new: Facts) -> list[str]:
    """Each way in which a program that was built against `old` could fail with `new`."""
    breaks = []
    for subject, fact in old.items():
        if subject not in new:
            breaks.append(f"{subject} is gone")
        elif subject.startswith("struct "):
            if int(new[subject]) < int(fact):
                breaks.append(f"{subject} has shrunk")
        elif new[subject] != fact:
            breaks.append(f"{subject} was `{fact}` and is `{new[subject]}`")

    # A field in the old padding leaves the size as it was, and old programs leave anything there.
    for subject, fact in new.items():
        added = re.fullmatch(r"field (\w+)\.(?!reserved)\w+ at (\d+):.*", f"{subject} {fact}")
        if added and subject not in old and int(added[2]) < int(old.get(f"struct {added[1]}", 0)):
            breaks.append(f"{subject} lies within the old size; append it, after a `reserved` "
                          "field if the struct ended in padding")
    return breaks


def renew_baseline() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        facts = list_facts(HEADER.read_text(encoding="utf-8"), Path(scratch))
    if BASELINE.exists():
        for fault in find_breaks(read_baseline(), facts):
            print(f"warning: this breaks existing programs: {fault}")
    lines = [f"{subject} = {fact}\n" for subject, fact in facts.items()]
    BASELINE.write_text(HEADING + "".join(lines), encoding="utf-8")


if __name__ == "__main__":
    renew_baseline()

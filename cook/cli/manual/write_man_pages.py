"""Writes the man pages from the programs' --help, so that the two cannot disagree."""

import argparse
import os
import re
import shutil
import subprocess
from pathlib import Path

# These commands are programs of their own, which a build may lack.
OWN_PROGRAMS = {"render": "cellar-preview", "edit": "cellar-editor"}

EXIT_STATUS = {"0": "Done.", "1": "Bad input, or a failed check.", "2": "Wrong usage."}
ENVIRONMENT = {
    "XDG_CACHE_HOME": "Finished steps are kept in its folder cellar (default: ~/.cache).",
    "NO_COLOR": "If set, messages have no colour.",
}
DESCRIPTION = """\
Cellar cuts a world that is too big for memory into cells and builds their coarser levels.
Its library, libcellar, streams those cells around any number of viewers.
Results go to standard output; progress, warnings and errors go to standard error.
Sizes take K, M and G, as powers of 1024."""


def ask(*command: object) -> str:
    english = os.environ | {"LC_ALL": "C.UTF-8", "LANGUAGE": "C"}
    words = [str(word) for word in command]
    return subprocess.check_output(words, env=english, encoding="utf-8").replace("…", "...")


def escape(text: str) -> str:
    """Text as roff shows it, and as a shell takes it when it is copied."""
    spelled = {"\\": r"\e", "-": r"\-", "'": r"\(aq", "`": r"\(ga", "~": r"\(ti", "^": r"\(ha"}
    escaped = "".join(spelled.get(letter, letter) for letter in text)
    ascii_only = re.sub(r"[^\x00-\x7f]", lambda found: rf"\[u{ord(found[0]):04X}]", escaped)
    return re.sub(r"^\.", r"\\&.", ascii_only, flags=re.MULTILINE)


def lines_under(heading: str, help_text: str) -> list[str]:
    """The indented lines after each heading that fits a pattern."""
    blocks = re.findall(rf"^{heading}:\n((?:  .*\n)+)", help_text, re.MULTILINE)
    return [line.strip() for block in blocks for line in block.splitlines()]


def columns(lines: list[str]) -> dict[str, str]:
    return dict(re.split(r"  +", line, maxsplit=1) for line in lines)


def definitions(meanings: dict[str, str]) -> str:
    entries = [f".TP\n\\fB{escape(term)}\\fR\n{escape(text)}" for term, text in meanings.items()]
    return "\n".join(entries)


def verbatim(lines: list[str]) -> str:
    return "\n".join([".nf", *map(escape, lines), ".fi"])


def page(name: str, summary: str, version: str, sections: dict[str, str]) -> str:
    parts = [f'.TH {name.upper()} 1 "" "{version}" "Cellar Manual"', ".nh", ".ad l"]
    parts += [".SH NAME", escape(f"{name} - {summary[0].lower()}{summary[1:]}")]
    for heading, body in sections.items():
        parts += [f".SH {heading}", body]
    return "\n".join(parts) + "\n"


def command_sections(help_text: str) -> dict[str, str]:
    # GLib prints the usage, the summary, the groups of options and then the examples.
    summary = help_text.partition("\n\n")[2].partition("\n\nHelp Options:")[0]
    examples = help_text.partition("\nExample:\n")[2].strip().splitlines()
    return {
        "SYNOPSIS": verbatim(lines_under("Usage", help_text)),
        "DESCRIPTION": escape(summary).replace("\n\n", "\n.PP\n"),
        "OPTIONS": definitions(columns(lines_under(r"\w+ Options", help_text))),
        "EXAMPLES": verbatim([line.strip() for line in examples]),
        "SEE ALSO": ".BR cellar (1)",
    }


def main_sections(help_text: str, commands: dict[str, str]) -> dict[str, str]:
    return {
        "SYNOPSIS": verbatim(["cellar COMMAND [OPTION...]", "cellar --help | --version"]),
        "DESCRIPTION": escape(DESCRIPTION),
        "COMMANDS": definitions(commands),
        "ENVIRONMENT": definitions(ENVIRONMENT),
        "EXIT STATUS": definitions(EXIT_STATUS),
        "EXAMPLES": verbatim(lines_under("Example", help_text)),
        "SEE ALSO": ",\n".join(f".BR cellar\\-{command} (1)" for command in commands),
    }


def make_pages(programs: dict[str, Path]) -> dict[str, str]:
    cellar = programs["cellar"]
    version = ask(cellar, "--version").strip()
    overview = ask(cellar, "--help")
    commands = {
        command: summary
        for command, summary in columns(lines_under("Commands", overview)).items()
        if OWN_PROGRAMS.get(command, "cellar") in programs
    }

    purpose = "Cook, stream and edit worlds too big for memory"
    pages = {"cellar": page("cellar", purpose, version, main_sections(overview, commands))}
    for command, summary in commands.items():
        name = f"cellar-{command}"
        if command in OWN_PROGRAMS:
            help_text = ask(programs[OWN_PROGRAMS[command]], "--help")
            pages[OWN_PROGRAMS[command]] = f".so man1/{name}.1\n"
        else:
            help_text = ask(cellar, command, "--help")
        pages[name] = page(name, summary, version, command_sections(help_text))
    return pages


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="replaced by one that holds the pages")
    parser.add_argument("programs", type=Path, nargs="+")
    options = parser.parse_args()

    pages = make_pages({path.name: path.resolve() for path in options.programs})
    shutil.rmtree(options.folder, ignore_errors=True)
    options.folder.mkdir()
    for name, text in pages.items():
        (options.folder / f"{name}.1").write_text(text, encoding="ascii")


if __name__ == "__main__":
    main()

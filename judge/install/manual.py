"""Usage: manual.py PROGRAM FOLDER

Writes tilejudge.1 and a manual page for each command into FOLDER. They are made from the program's --help,
through scdoc, so the two cannot disagree.
"""
import re
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

OVERVIEW = Path(__file__).with_name("overview.scd")


@dataclass
class Help:
    usage: list[str] = field(default_factory=list)
    about: list[str] = field(default_factory=list)
    commands: dict[str, str] = field(default_factory=dict)
    options: dict[str, str] = field(default_factory=dict)
    example: list[str] = field(default_factory=list)


def read_help(program: str, words: list[str]) -> Help:
    text = subprocess.check_output([program, *words, "--help"], text=True)
    found, section = Help(), ""
    for line in text.splitlines():
        option = re.fullmatch(r"  (--\S+(?: [A-Z]\S*| \S+\|\S+)?) +(.*)", line)
        if line in ("Commands:", "Options:", "Example:"):
            section = line
        elif line.startswith("Usage: ") or (section == "Usage:" and line):
            section = "Usage:"
            found.usage.append(line.removeprefix("Usage:").strip())
        elif not section or not line.startswith("  "):
            section = ""
            found.about.append(line)
        elif section == "Commands:":
            name, summary = line.split(maxsplit=1)
            found.commands[name] = summary
        elif section == "Example:":
            found.example.append(line[2:])
        elif option:
            found.options[option[1]] = option[2]
        else:
            sys.exit(f"tilejudge {' '.join(words)} --help has an option that cannot be read: {line}")
    return found


def escape(text: str) -> str:
    return re.sub(r"^[-.#;|\[\]`]|[\\*_+]", r"\\\g<0>", text)


def literal(lines: list[str]) -> str:
    return "\n".join(["```", *(line.replace("\\", "\\\\") for line in lines), "```"])


def paragraphs(lines: list[str]) -> str:
    """An indented paragraph is a table, and keeps its layout."""
    blocks = [block.splitlines() for block in "\n".join(lines).split("\n\n") if block.strip()]
    return "\n\n".join(literal(block) if any(line.startswith(" ") for line in block)
                       else "\n".join(map(escape, block)) for block in blocks)


def definitions(terms: dict[str, str]) -> str:
    return "\n\n".join(f"{term}\n\t{escape(meaning)}" for term, meaning in terms.items())


def page_source(words: list[str], summary: str, found: Help, version: str) -> str:
    name = "-".join(["tilejudge", *words])
    sections = {
        "NAME": f"{name} - {escape(summary)}",
        "SYNOPSIS": "++\n".join(map(escape, found.usage)),
        "DESCRIPTION": paragraphs(found.about) if words else "",
        "COMMANDS": definitions({f"*{name}-{command}*(1)": text for command, text in found.commands.items()}),
        "OPTIONS": definitions({f"*{escape(option)}*": text for option, text in found.options.items()}),
        "EXAMPLES": literal(found.example) if found.example else "",
    }
    ending = "# SEE ALSO\n\n*tilejudge*(1)\n" if words else OVERVIEW.read_text()
    body = "".join(f"# {title}\n\n{text}\n\n" for title, text in sections.items() if text)
    return f'{name}(1) "{version}"\n\n{body}{ending}'


def write_pages(program: str, folder: Path, words: list[str], summary: str, version: str) -> None:
    found = read_help(program, words)
    source = page_source(words, summary, found, version)
    roff = subprocess.check_output(["scdoc"], input=source, text=True)
    (folder / f"{'-'.join(['tilejudge', *words])}.1").write_text(roff)
    for command, text in found.commands.items():
        write_pages(program, folder, [*words, command], text, version)


def main(program: str, folder: str) -> None:
    version = subprocess.check_output([program, "--version"], text=True).strip()
    Path(folder).mkdir(parents=True, exist_ok=True)
    write_pages(program, Path(folder), [], "a judge and log validator for 2048, 2584 and Threes!", version)


if __name__ == "__main__":
    main(*sys.argv[1:])

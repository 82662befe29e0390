"""Write cli.md from the commands themselves: `python docs/make_reference.py`."""

import inspect
from pathlib import Path

import typer

from linkpred_neo4j.cli import app
from linkpred_neo4j.cli.helping import entries

SHARED = ("Scoring", "Output", "Server")
PAGE = Path(__file__).with_name("cli.md")


def row(entry) -> str:
    term, meaning = entry.term.replace("|", "\\|"), entry.meaning.replace("<", "&lt;")
    return f"| `{term}` | {meaning} | {entry.default} |"


def table(rows) -> list[str]:
    return ["| Option | Meaning | Default |", "|---|---|---|", *rows, ""]


def reference() -> str:
    commands = {}
    for name, command in typer.main.get_command(app).commands.items():
        inner = getattr(command, "commands", {"": command})
        commands |= {f"{name} {sub}".strip(): one for sub, one in inner.items()}
    lines = [
        "# Command reference",
        "",
        "Generated from the code. Each command is also a method of the [Python API](python.md).",
        "Results go to standard output, and notes and progress to standard error.",
        "`linkpred-neo4j --install-completion` sets up completion for your shell.",
        "",
    ]
    shared = dict.fromkeys(SHARED)
    for name, command in commands.items():
        about, _, example = inspect.cleandoc(command.help).partition("Example: ")
        lines += [f"## {name}", "", about.strip(), "", f"    {example}", ""]
        found = entries(command, command.params)
        own = [row(one) for one in found if one.section not in SHARED]
        panels = [panel for panel in SHARED if any(one.section == panel for one in found)]
        for panel in panels:
            shared[panel] = [row(one) for one in found if one.section == panel]
        lines += table(own) if own else []
        links = ", ".join(f"[{panel.lower()}](#{panel.lower()}-options)" for panel in panels)
        lines += [f"Shared options: {links}.", ""] if panels else []
    for panel, options in shared.items():
        lines += [f"## {panel} options", "", *table(options)]
    return "\n".join(lines)


if __name__ == "__main__":
    PAGE.write_text(reference(), "utf-8")

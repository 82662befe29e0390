"""Write cli.md from the commands themselves: `python docs/make_reference.py`."""

import inspect
import re
from pathlib import Path

import typer

from linkpred_neo4j.cli import app

SHARED = ("Scoring", "Output", "Server")
PAGE = Path(__file__).with_name("cli.md")


def row(option, annotation) -> str:
    if option.param_type_name == "argument":
        shown = option.name.upper()
    else:
        shown = ", ".join([*option.opts, *option.secondary_opts])
        listed = re.search(r"Literal\[(.*?)\]", repr(annotation))
        choices = listed and listed[1].replace("'", "").replace(", ", "\\|")
        shown += "" if option.is_flag else f" {option.metavar or choices or option.name.upper()}"
    default = option.show_default if isinstance(option.show_default, str) else option.default
    default = "" if default is None or default is False else "on" if default is True else default
    return f"| `{shown}` | {(option.help or '').replace('<', '&lt;')} | {default} |"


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
    shared = {panel: {} for panel in SHARED}
    for name, command in commands.items():
        about, _, example = inspect.cleandoc(command.help).partition("Example: ")
        lines += [f"## {name}", "", about.strip(), "", f"    {example}", ""]
        own = []
        for option in command.params:
            text = row(option, command.callback.__annotations__[option.name])
            if option.rich_help_panel in shared:
                shared[option.rich_help_panel].setdefault(option.name, text)
            else:
                own.append(text)
        panels = [one for one in SHARED if one in {o.rich_help_panel for o in command.params}]
        lines += table(own) if own else []
        links = ", ".join(f"[{panel.lower()}](#{panel.lower()}-options)" for panel in panels)
        lines += [f"Shared options: {links}.", ""] if panels else []
    for panel, options in shared.items():
        lines += [f"## {panel} options", "", *table(options.values())]
    return "\n".join(lines)


if __name__ == "__main__":
    PAGE.write_text(reference(), "utf-8")

"""Lays out `--help` as plain text, in sections. The command reference has the same rows."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, Literal, NamedTuple, get_args, get_origin

from typer.core import TyperCommand, TyperGroup

# What to call an option's value, by its annotation. Any other takes the option's own name.
_VALUES = {int: "N", float: "NUMBER", Path: "FILE"}


class Entry(NamedTuple):
    section: str
    term: str
    meaning: str
    default: str


def entries(command: Any, parameters: Iterable[Any]) -> list[Entry]:
    """Describe a command's arguments and options."""
    annotations = getattr(command.callback, "__annotations__", {})
    found = []
    for one in parameters:
        if one.param_type_name == "argument":
            section, term = "Arguments", _argument(one)
        else:
            section = getattr(one, "rich_help_panel", None) or "Options"
            term = " / ".join(filter(None, map(_flags, (one.opts, one.secondary_opts))))
            term += "" if one.is_flag else f" {_value(one, annotations[one.name])}"
        default = one.show_default if isinstance(one.show_default, str) else one.default
        default = (
            "" if default is None or default is False else "on" if default is True else default
        )
        found.append(Entry(section, term, one.help or "", str(default)))
    return found


class Command(TyperCommand):
    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        arguments = [one for one in self.params if one.param_type_name == "argument"]
        words = (_argument(one) if one.required else f"[{_argument(one)}]" for one in arguments)
        return [*words, "[OPTIONS]"]

    def format_options(self, ctx: Any, formatter: Any) -> None:
        _write(entries(self, self.get_params(ctx)), formatter)


class Group(TyperGroup):
    def format_options(self, ctx: Any, formatter: Any) -> None:
        commands = [
            Entry(_section(one), name, (one.help or "").partition("\n")[0], "")
            for name, one in self.commands.items()
        ]
        _write([*commands, *entries(self, self.get_params(ctx))], formatter)


def _section(command: Any) -> str:
    return command.rich_help_panel or "Commands"


def _flags(flags: list[str]) -> str:
    return ", ".join(sorted(flags, key=len))


def _argument(argument: Any) -> str:
    return f"{argument.name.upper()}{'' if argument.nargs == 1 else '...'}"


def _value(option: Any, annotation: Any) -> str:
    if option.metavar:
        return str(option.metavar)
    for kind in _kinds(get_args(annotation)[0]):
        if get_origin(kind) is Literal:
            # Python's own order is that of whichever equal Literal it saw first.
            return "|".join(sorted(get_args(kind)))
        if kind in _VALUES:
            return _VALUES[kind]
    return str(option.name.upper())


def _kinds(annotation: Any) -> list[Any]:
    """List a type and those within it."""
    return [annotation, *(kind for inner in get_args(annotation) for kind in _kinds(inner))]


def _write(found: list[Entry], formatter: Any) -> None:
    for section in dict.fromkeys(one.section for one in found):
        rows = [
            (one.term, f"{one.meaning} Default: {one.default}." if one.default else one.meaning)
            for one in found
            if one.section == section
        ]
        with formatter.section(section):
            formatter.write_dl(rows, col_max=24)

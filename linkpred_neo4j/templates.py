"""Renders the files under `cypher/`. Names go into the text quoted; values are parameters."""

import json
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

import jinja2
import platformdirs

from linkpred_neo4j.errors import InputError

FOLDER = Path(import_module("linkpred_neo4j.cypher").__path__[0])
# Each may use the macros of those before it.
PARTS = ("nodes", "links", "candidates", "paths")
MODEL_PARTS = ("models",)


def render(file: str, parts: Iterable[str] = (), /, **context: Any) -> str:
    """Give a file's Cypher. With `net` in the context, it can use the macros in `parts/`."""
    environment = _environment()
    trained = getattr(context.get("metric"), "family", None) == "model"
    for part in (*PARTS, *(MODEL_PARTS if trained else ()), *parts) if "net" in context else ():
        macros = environment.get_template(f"parts/{part}.cypher").make_module(context)
        context |= {key: value for key, value in vars(macros).items() if key[0] != "_"}
    text = environment.get_template(f"{file}.cypher").render(context)
    return "\n".join(line.rstrip() for line in text.split("\n") if line.strip())


def name(text: str) -> str:
    """Write a label, type or property name so that Cypher reads exactly that name."""
    if re.fullmatch(r"[A-Za-z_]\w*", text, re.ASCII):
        return text
    if not text or "\0" in text:
        raise InputError(f"Neo4j does not allow {text!r} as a label, type or property name.")
    return "`" + _escaped(text.replace("`", "``")) + "`"


def literal(value: object) -> str:
    """Write a parameter's value as Cypher, for a `:param` line."""
    if isinstance(value, str):
        return "'" + "".join(_STRING_ESCAPES.get(char) or _escaped(char) for char in value) + "'"
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{name(key)}: {literal(one)}" for key, one in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(literal, value)) + "]"
    # JSON writes null, truth values, Infinity and NaN as Cypher does.
    return json.dumps(value).replace("e+", "e")


def parameter_lines(parameters: Mapping[str, object]) -> str:
    """Say how to set the parameters in Browser or cypher-shell.

    As a comment, the line leaves the text fit for a driver too. But an escaped line break would end
    a comment, and Browser reads a map as JavaScript, which has no integers to index a model by and
    no backticks. Those cases get real commands, of the form that the server reads.
    """
    text = literal(parameters)
    if "model" in parameters or re.search(r"[`\\]", text):
        return "\n".join(f":param {key} => {literal(one)};" for key, one in parameters.items())
    return f"// In Browser or cypher-shell, first run :param {text}"


def parameters_in(text: str) -> list[str]:
    """List the parameters that a query names, in order of appearance."""
    return list(dict.fromkeys(re.findall(r"\$(\w+)", text)))


# Neo4j replaces \uXXXX before it parses, even inside quotes. So a backslash is itself written that
# way, or the user's text \u0060 would close a name. So is $, which then only starts parameters.
_STRING_ESCAPES = {"'": "\\'", "\\": "\\u005C\\u005C"}


def _escaped(text: str) -> str:
    return re.sub(r"[$\\\x00-\x1f\x7f-\x9f\u2028\u2029]", lambda m: f"\\u{ord(m[0]):04X}", text)


def _names(texts: Iterable[str]) -> str:
    return "|".join(map(name, texts))


def _naming(lines: str, variable: str) -> bool:
    return re.search(rf"\b{variable}\b", lines) is not None


class _CompiledTemplates(jinja2.FileSystemBytecodeCache):
    """Saves a command a tenth of a second. Without a writable cache it only runs slower."""

    def dump_bytecode(self, bucket: jinja2.bccache.Bucket) -> None:
        with suppress(OSError):
            Path(self.directory).mkdir(parents=True, exist_ok=True)
            super().dump_bytecode(bucket)

    def load_bytecode(self, bucket: jinja2.bccache.Bucket) -> None:
        with suppress(OSError):
            super().load_bytecode(bucket)


@cache
def _environment() -> jinja2.Environment:
    compiled = platformdirs.user_cache_path("linkpred-neo4j", appauthor=False) / "templates"
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(FOLDER),
        bytecode_cache=_CompiledTemplates(str(compiled)),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(name=name, names=_names)
    environment.tests.update(naming=_naming)
    return environment

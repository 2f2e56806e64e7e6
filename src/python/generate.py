"""Writes fstore/_declared.py from the verbs and options that the library declares.

usage: generate.py COMMAND OUTPUT
The build runs it, so a new verb or option reaches Python with its type and its help.
"""

import json
import keyword
import subprocess
import sys
import textwrap
from pathlib import Path
from typing import Any, NamedTuple

from fstore._wording import Wording

Declaration = dict[str, Any]

# These options name things in a store, which an estimator does not have.
NEED_A_STORE = {"analysis", "extra-features", "features", "limit-like", "matrix", "vectors"}

# The types of options, by the placeholder that their help shows. Any other option is a string.
TYPES = {
    "": "bool",
    "N": "int",
    "K": "int",
    "SECONDS": "int",
    "C": "float",
    "P": "float",
    "RHO": "float",
    "X": "float",
    "ID": "int | str",
    "KEY": "int | str",
    "COLUMN": "int | str | Sequence[str]",
    "FILE": "Path",
    "FILE|JSON": "Path | Iterable[object] | Mapping[Any, str]",
    "DIR": "Path",
    "N,M": "str | Sequence[int]",
    "N[-M]": "int | str",
    "N|A-B": "int | str",
    "N|WEIGHTS": "int | str",
    "NAME=VALUE...": "Mapping[str, object]",
    "OLD=NEW...": "Mapping[str, str]",
}

# Store.sql is written by hand, because its parameters keep their Python types.
BY_HAND = {"sql"}
RESULTS = {"export": "None", "report": "Report", "run": "dict[str, DataFrame]"}
ARGUMENT_HELP = {"PATH": "Paths of files, folders or archives, or one data frame or Arrow table"}

HEAD = '''\
"""The verbs and options of the library. The build writes this file with generate.py."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, cast

if TYPE_CHECKING:
    from pandas import DataFrame

    from fstore._frames import Data
    from fstore._store import Report

Path = str | os.PathLike[str]
Embed = Callable[[list[str]], Any]
'''


class Parameter(NamedTuple):
    name: str
    type: str
    help: str


ESTIMATOR_PARAMETERS = [
    Parameter("n_jobs", "int", "How many threads to use; by default every core that is available"),
    Parameter("progress", "bool", "Show progress; by default only in a terminal or a notebook"),
]
ABSTAIN_LABEL = Parameter(
    "abstain_label", "object", "What predict gives when precision or min_probability is not met"
)


# An estimator reads no file, and can call a function.
WITHOUT_A_STORE = {
    "encoder": Parameter(
        "encoder",
        "Path | Embed",
        'Also learn from a pretrained encoder: "english", "multilingual", a model of the hub, its '
        "folder, or a function from a list of texts to an array with a row for each",
    ),
    "categories": Parameter(
        "categories",
        "Iterable[object] | Mapping[Any, str]",
        "The classes, or a description of each; a class needs no labelled example",
    ),
}


def identifier(name: str) -> str:
    name = name.lower().replace("-", "_")
    return f"{name}_" if keyword.iskeyword(name) else name


def type_of(option: Declaration) -> str:
    value: str = option["value"]
    if option["name"] == "limit" and "or all" in option["help"]:
        return 'int | Literal["all"]'
    if value in TYPES:
        return TYPES[value]
    if "|" in value and value.islower():
        return f"Literal{value.split('|')}"
    return "str | Sequence[str]" if "," in value else "str"


def parameters_of(options: list[Declaration], wording: Wording) -> list[Parameter]:
    return [Parameter(identifier(o["name"]), type_of(o), wording(o["help"])) for o in options]


def keywords(parameters: list[Parameter]) -> list[str]:
    return [f"{name}: {kind} | None = None" for name, kind, _ in parameters]


def docstring(summary: str, parameters: list[Parameter]) -> str:
    lines = [f"{summary}."]
    if parameters:
        lines += ["", "Parameters", "----------"]
    for name, kind, text in parameters:
        lines.append(f"{name} : {kind}")
        lines += textwrap.wrap(f"{text}.", 92, initial_indent="    ", subsequent_indent="    ")
    return "\n".join(lines) + "\n"


def function(name: str, signature: list[str], result: str, doc: str, body: list[str]) -> str:
    escaped = doc.replace("\\", "\\\\").replace('"""', r"\"\"\"")
    lines = [f"def {name}(", *(f"    {part}," for part in ["self", *signature]), f") -> {result}:"]
    inside = textwrap.indent("\n".join([f'"""{escaped}"""', *body]), "    ")
    return textwrap.indent("\n".join([*lines, inside]), "    ")


def estimator(name: str, options: list[Parameter], own: list[Parameter]) -> str:
    parameters = options + own
    doc = docstring("A parameter that is None has the library's default", parameters)
    body = [f"self.{p.name} = {p.name}" for p in parameters]
    init = function("__init__", ["*", *keywords(parameters)], "None", doc, body)
    return f"class {name}:\n    _option_names = {tuple(p.name for p in options)}\n\n{init}"


def method(verb: Declaration, wording: Wording) -> str:
    options = parameters_of(verb["options"], wording)
    signature, passed, arguments = [], [], []
    for argument in verb["arguments"]:
        is_data = argument["name"] == "PATH"
        name = "data" if is_data else identifier(argument["name"])
        name += "_" * any(name == option.name for option in options)
        kind = "Data" if is_data else "Path | int"
        text = ARGUMENT_HELP.get(argument["name"]) or wording(argument["help"])
        arguments.append(Parameter(name, kind, text))
        if argument["repeats"]:
            signature.append(f"*{name}: {kind}")
        else:
            signature.append(f"{name}: {kind}" + ("" if argument["required"] else " | None = None"))
        passed.append(f"*{name}" if argument["repeats"] else name)
    if options and not any(part.startswith("*") for part in signature):
        signature.append("*")
    result = RESULTS.get(verb["name"], "DataFrame")
    given = ", ".join(f"{p.name!r}: {p.name}" for p in options)
    call = f"self._call({verb['name']!r}, [{', '.join(passed)}], {{{given}}})"
    body = call if result == "None" else f"return cast({result!r}, {call})"
    doc = docstring(wording(verb["summary"]), arguments + options)
    return function(identifier(verb["name"]), signature + keywords(options), result, doc, [body])


def module(declared: Declaration) -> str:
    verbs = declared["verbs"]
    lists = [declared["common"], *(verb["options"] for verb in verbs)]
    values: dict[str, str] = {}
    for option in (option for options in lists for option in options):
        # Two verbs may give an option of one name different choices.
        known = values.get(option["name"], "").split("|") + option["value"].split("|")
        values[option["name"]] = "|".join(sorted(filter(None, set(known))))
    names = [verb["name"] for verb in verbs]
    wording = Wording(names, values)

    def without_a_store(part: str) -> list[Parameter]:
        options = [option for option in declared[part] if option["name"] not in NEED_A_STORE]
        return [WITHOUT_A_STORE.get(p.name, p) for p in parameters_of(options, wording)]

    call = function(
        "_call",
        ["verb: str", "arguments: list[Any]", "options: dict[str, Any]"],
        "object",
        "Runs a verb.",
        ["raise NotImplementedError"],
    )
    methods = [method(verb, wording) for verb in verbs if verb["name"] not in BY_HAND]
    parts = [
        f"{HEAD}\nVERBS = {names}\nOPTION_VALUES = {values}",
        estimator(
            "ClassifierParameters",
            without_a_store("classifier"),
            [ABSTAIN_LABEL, *ESTIMATOR_PARAMETERS],
        ),
        estimator("VectorizerParameters", without_a_store("vectorizer"), ESTIMATOR_PARAMETERS),
        "class Verbs:\n" + "\n\n".join([call, *methods]),
    ]
    return "\n\n\n".join(parts) + "\n"


if __name__ == "__main__":
    command, output = sys.argv[1:]
    printed = subprocess.check_output([command, "--for-python", "declarations"])
    Path(output).write_text(module(json.loads(printed)), encoding="utf-8")

"""Puts the library's messages, which speak of the command, into Python's terms."""

import re
import shlex
from collections.abc import Mapping, Sequence

# These may follow an option's name in a sentence, and are not its value.
_PROSE = {
    "and",
    "alone",
    "also",
    "does",
    "has",
    "instead",
    "is",
    "or",
    "out",
    "sets",
    "too",
    "with",
}
_WORD = r"""'[^']*'|"[^"]*"|[^\s;,)]+(?:,[^\s;,)]+)*"""
_QUOTED = r"""(?<!\w)'[^']*'(?!\w)|"[^"]*\""""
_PHRASES = [
    (r"to label a text, pipe it in: .*", "to label texts, pass them in a list"),
    (r"make (it|one) with fstore ingest .* FILE", r"make \1 with Store.ingest()"),
    (r"; the store comes first, as in .*", ""),
    (r"^(standard input|-)(?=:)", "the data"),
    (r"; - is standard output", ""),
    (r"By default, all of standard input", "The text"),
    (r"files or standard input", "files, data frames or lists"),
]


class Wording:
    """Turns `fstore top --by chi2` into `Store.top(by='chi2')`, and `--all` into `all=True`.

    `values` maps each option's name to its placeholder or its choices, or to "" for a flag.
    """

    def __init__(self, verbs: Sequence[str], values: Mapping[str, str]) -> None:
        self._values = values
        self._start = re.compile(rf"{_QUOTED}|\bfstore ({'|'.join(verbs)})\b|(?<![\w-])(?=--\w)")

    def __call__(self, message: str) -> str:
        for phrase, replacement in _PHRASES:
            message = re.sub(phrase, replacement, message)
        done = ""
        while found := self._start.search(message):
            done += message[: found.start()]
            verb, rest = found[1], message[found.end() :]
            if verb:
                rest = re.sub(r"^ (STORE|\S+\.db)\b", "", rest)
                options, message = self._take_options(rest, " ")
                done += f"Store.{verb}({options})"
            elif found[0]:  # a user's own text, in quotes
                done, message = done + found[0], rest
            else:
                options, message = self._take_options(rest, "")
                done, message = (done + options, message) if options else (done + "--", rest[2:])
        return done + message

    def _take_options(self, text: str, gap: str) -> tuple[str, str]:
        """The options at the start of the text as keyword arguments, and the rest of the text."""
        options = []
        while (found := re.match(rf"{gap}--([a-z0-9-]+)", text)) and found[1] in self._values:
            value, text = self._take_value(self._values[found[1]], text[found.end() :])
            options.append(found[1].replace("-", "_") + value)
            gap = " "
        return ", ".join(options), text

    @staticmethod
    def _take_value(placeholder: str, text: str) -> tuple[str, str]:
        if not placeholder:
            return "=True", text
        found = re.match(rf" (?!--)({_WORD})", text)
        if not found:
            return "" if text.startswith(":") else "=", text
        word, rest = found[1], text[found.end() :]
        if word.isupper() or re.fullmatch(r"-?[\d.]+", word):
            return f"={word}", rest
        if re.fullmatch(r"""(['"]).*\1""", word):
            return f"={shlex.split(word)[0]!r}", rest
        ends_clause = re.match(r"$|[;,)]| --", rest) and word not in _PROSE
        if ends_clause or word in [*placeholder.split("|"), "none"]:
            return f"={word!r}", rest
        return "=", text

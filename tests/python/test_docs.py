"""Runs the manual's `pycon` examples. It needs only the package, so it also runs as a script."""

import doctest
import os
import re
import sys
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]


def run_examples(page):
    blocks = re.findall(r"^```pycon\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)
    test = doctest.DocTestParser().get_doctest("\n".join(blocks), {}, page.name, str(page), 0)
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    failed, attempted = doctest.DocTestRunner(optionflags=flags).run(test)
    assert attempted > 0
    assert failed == 0


def test_the_examples_print_what_they_show(store):
    os.rename(store.path, "support.db")
    os.symlink(PROJECT / "tools", "tools")
    for page in [PROJECT / "README.md", *sorted(PROJECT.glob("docs/*.md"))]:
        if "```pycon" in page.read_text():
            run_examples(page)


if __name__ == "__main__":
    run_examples(Path(sys.argv[1]))

"""Printing long lines so that a terminal does not break them inside a word."""

import shutil
import sys
import textwrap
from collections.abc import Iterable


def print_wrapped(lines: Iterable[str]) -> None:
    """In a pipe, each line stays whole."""
    width = shutil.get_terminal_size().columns
    for line in lines:
        if not sys.stdout.isatty() or len(line) <= width:
            print(line)
            continue
        indent = " " * (len(line) - len(line.lstrip()) + 4)
        print(textwrap.fill(line, width, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False))

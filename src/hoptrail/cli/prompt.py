"""Questions typed one after another."""

import sys
from collections.abc import Iterator
from contextlib import suppress
from importlib import import_module


def prompt() -> Iterator[str]:
    is_terminal = sys.stdin.isatty()
    if is_terminal:
        with suppress(ImportError):
            import_module("readline")  # gives `input` history and editing
        print("Type a question, or Ctrl-D to leave.", file=sys.stderr)
    with suppress(EOFError):
        while (line := input("? " if is_terminal and sys.stdout.isatty() else "").strip()) not in (
            "exit",
            "quit",
        ):
            if line:
                yield line

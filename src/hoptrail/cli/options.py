"""Option forms that typer lacks."""

from typing import Any

from typer.core import TyperCommand

from hoptrail.errors import HoptrailError

_TAKE_MANY = ("--questions", "--dev")


class ManyValuesCommand(TyperCommand):
    """Reads `--dev a b` as `--dev a --dev b`. Otherwise `b` would be taken for a file to train on."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        spread: list[str] = []
        option = None
        for word in args:
            if word.startswith("-"):
                name = word.partition("=")[0]
                option = name if name in _TAKE_MANY else None
            elif option and spread[-1] != option:
                spread.append(option)
            spread.append(word)
        return super().parse_args(ctx, spread)


def parse_settings(pairs: list[str] | None) -> dict[str, str]:
    for pair in pairs or ():
        if "=" not in pair:
            raise HoptrailError(f"--set takes SETTING=VALUE, not {pair!r}.")
    return dict(pair.split("=", 1) for pair in pairs or ())

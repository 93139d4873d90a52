"""Options that several commands share, and forms that typer lacks."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option
from typer.core import TyperCommand

from hoptrail.errors import HoptrailError

KB = Annotated[Path, Argument(metavar="KB", help="The folder that `build` made.")]
Model = Annotated[
    str, Option(metavar="NAME", help="paths, question-gcn or embedkgqa to ask; fused or gatv2 to choose.")
]
Infer = Annotated[bool, Option("--infer", help="Add likely answers that the graph does not state.")]
AnyModel = Annotated[str | None, Option(metavar="NAME", help="The model; by default, the questions tell.")]
Json = Annotated[bool, Option("--json", help="Print one JSON object a line.")]
Encoder = Annotated[str | None, Option(metavar="NAME", help="A Hugging Face encoder, or a folder with one.")]
Seed = Annotated[int | None, Option(metavar="N", help="The seed for training.")]
Set = Annotated[list[str] | None, Option("--set", metavar="SETTING=VALUE", help="Change a training setting.")]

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

"""The options that say where a file of questions is answered."""

import os
import re
from dataclasses import dataclass
from typing import Annotated, Any

from typer import Option
from typer.core import TyperCommand

from hoptrail.errors import HoptrailError

LOCAL = "local"

Workers = Annotated[int | None, Option(metavar="N", min=1, help="Processes that answer the file.")]
Ray = Annotated[
    str | None, Option(metavar="[ADDRESS]", help="Answer the file on Ray: here, or at HOST:PORT or auto.")
]
Device = Annotated[str, Option(metavar="auto|cpu|cuda", help="Whether the file is answered with a GPU.")]

_ADDRESS = re.compile(rf"{LOCAL}|auto|[^-].*:\d+")


@dataclass(frozen=True, slots=True)
class Hardware:
    workers: int | None = None
    ray: str | None = None
    device: str = "auto"

    def check(self, has_file: bool) -> None:
        if self.device not in ("auto", "cpu", "cuda"):
            raise HoptrailError(f"--device takes auto, cpu or cuda, not {self.device!r}.")
        if not has_file and (self.workers or self.ray or self.device == "cuda"):
            raise HoptrailError(
                "--workers, --ray and --device cuda are for a file of questions; give --file."
            )


class BatchCommand(TyperCommand):
    """Lets `--ray` stand without an address, which typer cannot."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        usual = os.environ.get("RAY_ADDRESS") or LOCAL
        filled = [
            f"--ray={usual}" if word == "--ray" and not _ADDRESS.fullmatch(after) else word
            for word, after in zip(args, [*args[1:], ""], strict=False)
        ]
        return super().parse_args(ctx, filled)

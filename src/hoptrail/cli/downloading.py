"""The command that fetches public data."""

import sys
from typing import Annotated

from typer import Argument

from hoptrail.cli.render import line, shell_word


def download(
    name: Annotated[str | None, Argument(metavar="NAME", help="Leave it out for the list.")] = None,
) -> None:
    """Fetch a public graph or question set into the cache."""
    from hoptrail.downloading import fetching
    from hoptrail.downloading.catalogue import DATA_SETS

    if name is None:
        for key, each in DATA_SETS.items():
            line(f"{key:<14}{each.megabytes:>4} MB  {each.about}")
        return
    data_set, paths = fetching.find_data_set(name)[1], fetching.download(name)
    for path in paths:
        line(str(path))
    # Only paths go to standard output, for `hoptrail build $(hoptrail download conceptnet)`.
    line(data_set.credit, sys.stderr)
    line(f"Next: {data_set.next_command.format(*map(shell_word, paths))}", sys.stderr)

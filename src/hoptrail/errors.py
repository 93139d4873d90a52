"""The exception that hoptrail raises for bad input."""

from os import PathLike


class HoptrailError(Exception):
    """Something that the user can put right, told in one sentence."""

    @classmethod
    def at(cls, path: str | PathLike[str], line: int, problem: str) -> "HoptrailError":
        return cls(f"{path}, line {line}: {problem}")

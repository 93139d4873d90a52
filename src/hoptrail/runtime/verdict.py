"""What the `paths` model makes of a wording as a whole."""

from enum import IntEnum


class Verdict(IntEnum):
    PATH = 0
    """Steps from its mentions answer it."""
    NO_RELATION = 1
    """It asks for something that the graph has no relation for."""
    UNSUPPORTED = 2
    """It counts, compares, denies or does something else that a reading cannot express."""
    MISLINKED = 3
    """An ordinary word was taken for a name, or a name for ordinary words."""

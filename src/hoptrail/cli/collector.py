"""The garbage collector's settings, for processes that are ours alone."""

import gc

_OBJECTS_BETWEEN_COLLECTIONS = 100_000


def collect_seldom() -> None:
    """What is loaded is here to stay, and the rest has few cycles, so collecting finds next to nothing."""
    gc.freeze()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)

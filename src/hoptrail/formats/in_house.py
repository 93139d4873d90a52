"""CommonsenseQA's in-house split (Lin et al. 2019), which cuts a test set from the training questions."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path

from hoptrail.errors import HoptrailError
from hoptrail.formats.choices import ChoiceExample
from hoptrail.formats.text import numbered_lines, read_text


def in_house_split(
    examples: Sequence[ChoiceExample], ids_file: str | PathLike[str]
) -> tuple[list[ChoiceExample], list[ChoiceExample]]:
    """The questions that the file lists, one id a line, are for training; the rest are the test set."""
    if nameless := next((example for example in examples if not example.id), None):
        raise HoptrailError(f'{nameless.place}: this question has no "id", which the split needs.')
    listed = {line.strip() for _, line in numbered_lines(read_text(Path(ids_file)))}
    train = [example for example in examples if example.id in listed]
    if not train:
        raise HoptrailError(f"{ids_file}: none of these ids is that of a training question.")
    return train, [example for example in examples if example.id not in listed]

"""What writing questions with operators needs from a language.

Each language has a TOML file, in which <name> is a shorthand. A frame may offer alternatives as
(one|another). A modifier's frame says where it goes by its slots: beside
the {sought} noun, around the whole {question}, or, with neither, as the question's predicate. An empty slot
is a condition: {implied} that the measure goes without saying, {category} that the entity names a class.
"""

import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from hoptrail.retrieval.reading import Link
from hoptrail.synthesis.language import Frames


@dataclass(frozen=True, slots=True)
class Scale:
    """The words of one kind of measure, each a set of alternatives."""

    more: str
    less: str
    most: str
    least: str
    unit: str = ""


@dataclass(frozen=True, slots=True)
class Grammar:
    scales: Mapping[tuple[str, ...], Scale]
    """By the words that a relation's name may hold. The first is age, which a bare "over 30" means."""
    time_scale: Scale
    birth_scale: Scale
    birth_words: Sequence[str]
    amount_scale: Scale
    """For a measure that is named: "the highest salary"."""
    count_scale: Scale
    bounds: Mapping[Link | None, str]
    """Comparisons with {y}; under None, from {y} to {z}."""
    time_bounds: Mapping[Link | None, str]
    scale_bounds: Mapping[Link | None, str]
    """The same with a scale's own words, {more} and {less}."""
    transitive_words: Sequence[str]
    """In the name of a relation, they make "all" mean "to the end"."""
    all_words: Sequence[str]
    lineage: Mapping[tuple[str, ...], tuple[str, str]]
    """By a relation's name, nouns for its tails to the end, and for its heads."""
    either: str
    how_many: str

    narrowed: Frames
    """Modifiers: by a step from {x}."""
    excluded: Frames
    excluded_itself: Frames
    compared: Frames
    compared_with_entity: Frames
    by_count: Frames
    """By a {quantity} of the things one step away."""
    compared_by_count: Frames
    extreme: Frames
    extreme_by_count: Frames
    to_the_end: Frames
    inexpressible: Frames

    with_predicate: Frames
    """Whole questions: about a {phrase}, which is {bare} without its article."""
    count_with_predicate: Frames
    count: Frames
    total: Frames
    average: Frames
    extreme_value: Frames
    commonest: Frames
    whole_type: Frames
    whole_type_count: Frames
    one_of_two: Frames
    twins: Frames
    twin_joins: Sequence[str]
    of_a_record: Frames
    through_a_record: Frames
    statements: Frames
    """That {y} is one step from {x}."""
    statements_of_measure: Frames
    whether: Frames
    whether_of_measure: Frames
    whether_among: Frames
    whether_any: Frames
    whether_true: Frames
    facts: Frames
    connection: Frames
    unsupported: Frames
    chatter: Frames


def read_grammar(language: str) -> Grammar:
    text = Path(__file__).with_name(f"{language}.toml").read_text("utf-8")
    shorthand = tomllib.loads(text)["shorthand"]
    fields = tomllib.loads(re.sub(r"<(\w+)>", lambda name: shorthand.get(name[1], name[0]), text))
    del fields["shorthand"]
    fields |= fields.pop("frames")
    for name, entry in fields.items():
        if name.endswith("_scale"):
            fields[name] = Scale(**entry)
        elif name.endswith("bounds"):
            fields[name] = {Link.__members__.get(link.upper()): words for link, words in entry.items()}
    fields["scales"] = {tuple(each.pop("words")): Scale(**each) for each in fields["scales"]}
    fields["lineage"] = {tuple(each["names"]): (each["tails"], each["heads"]) for each in fields["lineage"]}
    return Grammar(**fields)

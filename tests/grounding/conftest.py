"""A small graph with vectors written by hand, so that every cosine is known."""

import pytest

from hoptrail.formats.choices import ChoiceExample
from hoptrail.grounding.grounder import Grounder, prepare
from hoptrail.grounding.settings import GroundingSettings

FACTS = [
    ("scissors", "UsedFor", "cut_paper"),
    ("scissors", "HasProperty", "sharp"),
    ("knife", "HasProperty", "sharp"),
    ("scissors", "AtLocation", "drawer"),
    ("cut_paper", "RelatedTo", "paper"),
    ("dog", "IsA", "animal"),
    ("dog", "CapableOf", "bark"),
    ("dog", "DerivedFrom", "docga"),
    ("剪刀", "UsedFor", "剪纸"),
]
WORDS = {
    "scissors": (1, 0.2, 0, 0),
    "shears": (1, 0.3, 0, 0),
    "cut": (1, 0, 0, 0),
    "sharp": (1, 0.5, 0, 0),
    "knife": (1, 0.6, 0, 0),
    "paper": (0.5, 1, 0, 0),
    "drawer": (0, 0, 0, 1),
    "dog": (0, 0, 1, 0),
    "docga": (0, 0, 1, 0.1),
    "animal": (0, 0.2, 1, 0),
    "bark": (0.2, 0, 1, 0),
    "comet": (-1, 0, 0, 0.3),
}
QUESTIONS = [
    "What do people use to cut paper?",
    "What do people keep in a drawer?",
    "Why do people own dogs?",
]


@pytest.fixture(scope="session")
def word_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("vectors") / "numberbatch.txt"
    lines = [f"{len(WORDS)} 4", *(" ".join(map(str, (word, *vector))) for word, vector in WORDS.items())]
    path.write_text("\n".join(lines) + "\n")
    return str(path)


@pytest.fixture(scope="session")
def tools(index):
    return index(FACTS)


@pytest.fixture(scope="session")
def examples():
    return [ChoiceExample(question, ("scissors", "knife"), 0, "a test") for question in QUESTIONS]


@pytest.fixture
def settings_with(word_file):
    base = {"concepts": "dictionary", "vectors": word_file, "relevance_encoder": word_file}
    return lambda **changes: GroundingSettings(**base | changes)


@pytest.fixture
def ground(tools, examples, settings_with, tmp_path_factory):
    def make(names=tools, **changes):
        folder, settings = tmp_path_factory.mktemp("grounding"), settings_with(**changes)
        prepare(names, examples, settings, 0, folder)
        return Grounder(folder, names, settings)

    return make


@pytest.fixture
def with_parser():
    from hoptrail.grounding import parser

    if not parser.is_installed():
        pytest.skip("needs spaCy, en_core_web_sm and FAISS")

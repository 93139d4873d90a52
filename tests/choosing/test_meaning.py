"""A stand-in encoder gives each word a vector, the same one to synonyms."""

import shutil
import zlib

import numpy as np
import pytest

import hoptrail
from hoptrail import HoptrailError
from hoptrail.choosing import precedents, teaching
from hoptrail.choosing.precedents import Precedents
from hoptrail.choosing.vectors import Vectors
from hoptrail.runtime.encoder import Encoder

FACTS = [("x", "y", "z")]


@pytest.fixture
def reading(monkeypatch, opinion, tiny_encoder):
    """Training uses an encoder, and the text model has no view."""
    monkeypatch.setenv("HOPTRAIL_TEXT_MODEL", "stand-in")
    monkeypatch.setattr(teaching, "text_scores", lambda *_: None)
    monkeypatch.setattr(teaching, "default_encoder", lambda _: tiny_encoder)
    opinion(lambda *_: 0)


@pytest.fixture
def synonyms(reading, monkeypatch):
    """Words that differ only in their first letter mean the same."""

    def vector(word):
        return np.random.default_rng(zlib.crc32(word[1:].encode())).normal(size=256).astype(np.float32)

    def embed(_, phrases):
        return np.array([np.mean([vector(word) for word in phrase], axis=0) for phrase in phrases])

    monkeypatch.setattr(Encoder, "embed", embed)


def word(number):
    return "".join("bcdfghjklm"[int(digit)] for digit in f"{number:03}")


BOOK = [f"p{word(n)} p{word(n + 100)}" for n in range(60)]
QUIZ = [
    {"question": f"q{word(n)}?", "choices": [f"q{word(n + 200)}", f"q{word(n + 100)}"], "index": 1}
    for n in range(60)
]


def test_a_sentence_in_other_words_is_evidence_until_it_is_taken_away(make_kb, synonyms, tmp_path):
    kb, asked = make_kb(FACTS, BOOK), (QUIZ[55]["question"], QUIZ[55]["choices"])
    assert kb.choose(*asked).basis == "none"
    kb.train(QUIZ[:50])
    assert kb.evaluate(QUIZ[50:]).accuracy == 1
    before = kb.choose(*asked)
    assert [choice.sentences for choice in before.choices] == [[], [BOOK[55]]]
    (tmp_path / "less.txt").write_text("\n".join(BOOK[:55]))
    kb = hoptrail.build(kb.path.parent / "facts.tsv", kb.path, sentences=tmp_path / "less.txt", train=False)
    after = kb.choose(*asked).choices[1]
    assert not after.sentences and after.probability < before.choices[1].probability
    kb.train(QUIZ[:1])
    assert kb.choose(QUIZ[52]["question"], QUIZ[52]["choices"]).choices[1].sentences == [BOOK[52]]


def test_the_text_model_reads_sentences_found_by_meaning(make_kb, synonyms, opinion):
    kb = make_kb(FACTS, BOOK)
    kb.train(QUIZ[:50])
    opinion(lambda choice, context: 1 + 9 * (choice == "yes" and BOOK[55][1:] in context))
    result = kb.choose(QUIZ[55]["question"], ["no", "yes"])
    assert result.answer == "yes"
    assert BOOK[55] in result.choices[1].sentences


def test_a_reworded_question_follows_its_precedent(make_kb, synonyms):
    def quiz(letter):
        choices = [letter + "left", letter + "right"]
        return [{"question": letter + word(n), "choices": choices, "index": n % 2} for n in range(30)]

    kb = make_kb(FACTS)
    kb.train(quiz("a") + quiz("b") + quiz("c"))
    assert kb.evaluate(quiz("d")).accuracy == 1


def test_precedents_never_speak_against_their_own_answers(make_kb, synonyms):
    quiz = [
        {
            "question": "ab"[right] + word(n),
            "choices": [f"a{word(n + 100)}", f"a{word(n + 200)}"],
            "index": right,
        }
        for n in range(40)
        for right in range(2)
    ]
    kb = make_kb(FACTS)
    kb.train(quiz[:-1], dev=quiz[:20])
    assert kb.choose(quiz[-1]["question"], quiz[-1]["choices"]).choices[1].probability < 0.55


@pytest.mark.parametrize("remembered", [5, 50])
def test_an_example_is_not_its_own_precedent(monkeypatch, remembered):
    monkeypatch.setattr(precedents, "MOST_REMEMBERED", remembered)
    chance = np.random.default_rng(0)
    examples = [Vectors.of(1 + chance.normal(size=(3 + n % 3, 4))) for n in range(9)]
    votes = list(Precedents.of(examples, [1] * 9).votes_of_others(examples))
    for place, (asked, own) in enumerate(zip(examples, votes, strict=True)):
        others = [examples[at] for at in range(9)[-remembered:] if at != place]
        assert own == pytest.approx(Precedents.of(others, [1] * len(others)).votes(asked))


def test_a_trained_kb_holds_its_encoder(make_kb, reading, tmp_path):
    kb = make_kb(FACTS, BOOK)
    kb.train(QUIZ)
    pairs = [("which team?", ["?!", "a river", "木星"]), ("谁是经理？", ["张三", "李四"]), ("?", ["a", "a"])]
    moved = hoptrail.open(shutil.copytree(kb.path, tmp_path / "moved"))
    results = list(moved.choose_each(pairs))
    assert results == [kb.choose(*pair) for pair in pairs]
    assert [sum(each.probability for each in result.choices) for result in results] == pytest.approx([1] * 3)
    assert results[1].basis == "none"
    next(moved.path.glob("parts/*/encoder.onnx")).write_bytes(b"cut")
    with pytest.raises(HoptrailError, match="damaged"):
        hoptrail.open(moved.path).choose(*pairs[0])


@pytest.mark.parametrize(("count", "settings"), [(60, {"meaning": "off"}), (39, {})])
def test_no_encoder_is_used_if_unwanted_or_for_few_examples(make_kb, reading, count, settings):
    kb = make_kb(FACTS)
    kb.train(QUIZ[:count], settings=settings)
    assert not list(kb.path.glob("parts/*/encoder.onnx"))

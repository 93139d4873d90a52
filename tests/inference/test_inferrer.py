import random
import shutil

import numpy as np
import pytest

import hoptrail
from hoptrail.folder import read_manifest
from hoptrail.inference import logistic
from hoptrail.inference.inferrer import Inferrer
from hoptrail.inference.proposer import open_proposer
from hoptrail.retrieval.execute import execute
from hoptrail.retrieval.reading import Branch, Reading
from hoptrail.runtime.citing import cite


def film_facts():
    """Most films are directed by their writer and are in French. Nine of the first ten lack both."""
    chance, facts = random.Random(0), []
    for film in range(240):
        facts += [
            (f"film{film}", "writer", f"person{film // 2}"),
            (f"film{film}", "studio", f"studio{film % 30}"),
        ]
        if film >= 10 or film == 1:
            director = film // 2 if chance.random() < 0.85 else chance.randrange(5, 120)
            language = "French" if chance.random() < 0.7 else f"language{chance.randrange(9)}"
            facts += [(f"film{film}", "director", f"person{director}"), (f"film{film}", "language", language)]
    return [*facts, ("film0", "prize", "Palm")]


def built(folder, facts):
    (folder / "facts.tsv").write_text("".join("\t".join(fact) + "\n" for fact in facts))
    return hoptrail.build(folder / "facts.tsv", folder / "kb", train=False)


class Asker:
    def __init__(self, kb):
        self.names, self.graph = kb.names, kb.names.graph
        self.inferrer = Inferrer(kb.path, read_manifest(kb.path), kb.names)

    def branch(self, path):
        """As in "film0 writer ~writer", where ~ goes backwards."""
        start, *steps = path.split()
        ids = [relation.id for relation in self.graph.schema.relations]
        steps = tuple(2 * ids.index(step.lstrip("~")) + step.startswith("~") for step in steps)
        return Branch(self.names.nodes(start)[0], steps, False)

    def __call__(self, *paths):
        return cite(self.graph, ["facts.tsv"], self.inferrer.guesses([self.branch(path) for path in paths]))


@pytest.fixture(scope="module")
def films(tmp_path_factory):
    return built(tmp_path_factory.mktemp("films"), film_facts())


@pytest.fixture(scope="module")
def guess(films):
    return Asker(films)


def test_a_path_that_tends_to_agree_fills_a_gap_and_is_the_evidence(guess):
    best = guess("film0 director")[0]
    assert (best.id, best.inferred, best.evidence) == ("person0", True, [("film0", "writer", "person0")])
    assert 0.5 < best.score < 0.97
    assert {each.id for each in guess("person1 ~director")[:2]} == {"film2", "film3"}


def test_the_commonest_value_comes_with_its_share_and_with_precedents(guess):
    best = guess("person1 ~writer language")[0]
    assert best.id == "French"
    assert [fact[1:] for fact in best.evidence] == [("language", "French")] * 2
    assert guess("film0 language")[0].score == pytest.approx(0.7, abs=0.15)


def test_nothing_is_guessed_without_grounds(guess):
    assert all(guess(f"film{film} director") == [] for film in range(10, 60))  # a film has one director
    assert guess("person3 language") == []  # only films have a language
    assert guess("film1 prize") == []  # one case teaches nothing


def test_a_conjunction_joins_stated_and_likely_facts(guess):
    found = {each.id: each for each in guess("studio0 ~studio", "French ~language")}
    assert set(found) == {"film0"}
    assert found["film0"].evidence[0] == ("film0", "studio", "studio0")


def test_guesses_are_sorted_never_stated_and_rest_on_stated_facts(guess):
    facts, count = set(film_facts()), 0
    for path in ("person{} ~director", "film{} studio ~studio director", "person{} ~director language"):
        for number in range(12):
            found = guess(path.format(number))
            stated = execute(guess.graph, Reading((guess.branch(path.format(number)),))).nodes.tolist()
            assert {guess.graph.identify(node)[0] for node in stated}.isdisjoint(each.id for each in found)
            assert [each.score for each in found] == sorted((each.score for each in found), reverse=True)
            assert all(each.evidence and facts.issuperset(each.evidence) for each in found)
            count += len(found)
    assert count > 10


def test_embeddings_propose_until_the_facts_change(films, tmp_path, caplog):
    kb = hoptrail.open(shutil.copytree(films.path, tmp_path / "kb"))
    kb.train(model="embeddings", settings={"dimensions": 32, "epochs": 15})
    asker, proposer = Asker(kb), open_proposer(kb.path, read_manifest(kb.path))
    gap = asker.branch("film0 director")
    tails, _ = proposer.tails(np.array([gap.start]), *gap.steps)
    assert asker.names.nodes("person0")[0] in tails
    found = [
        each
        for film in range(10)
        for step in ("language", "director")
        for each in asker(f"film{film} {step}")
    ]
    assert all(each.evidence and set(each.evidence) <= set(film_facts()) for each in found)

    kb = built(tmp_path, film_facts()[::-1])
    assert Asker(kb)("film0 director")[0].id == "person0"
    assert "embeddings are left out" in caplog.text


def test_logistic_regression_recovers_its_weights_and_stays_modest_on_few_cases():
    chance = np.random.default_rng(0)
    features, weights = chance.normal(size=(5000, 2)), np.array([2, -1, -3])
    is_right = chance.random(5000) < logistic.chances(weights, features)
    assert logistic.fit(features, is_right) == pytest.approx(weights, abs=0.25)
    few = np.ones((3, 1))
    assert 0.5 < logistic.chances(logistic.fit(few, np.ones(3)), few)[0] < 0.95

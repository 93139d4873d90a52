import shutil

import numpy as np
import pytest

import hoptrail
from hoptrail.errors import HoptrailError
from hoptrail.grounding import parser
from hoptrail.grounding.candidates import Phrase, kept_phrases, load_candidates, save_candidates
from hoptrail.grounding.grounder import Grounder, prepare
from hoptrail.grounding.rarity import Rarity
from hoptrail.grounding.settings import GroundingSettings
from hoptrail.grounding.space import Space, prepare_space


def concepts(grounder, names, question, *choices):
    [seeds] = grounder.concepts([(question, choices)])
    return [[names.graph.identify(n)[0] for n in own.tolist()] for own in (seeds.question, *seeds.choices)]


def hand_parsed(text):
    """From words written as word/tag/head's place/dependency."""
    spacy = pytest.importorskip("spacy")
    words, tags, heads, deps = zip(*(word.split("/") for word in text.split()), strict=True)
    fine = ["POS" if word == "'s" else "" for word in words]
    vocabulary = spacy.blank("en").vocab
    return spacy.tokens.Doc(vocabulary, words, pos=tags, tags=fine, heads=[*map(int, heads)], deps=deps)


DOC = (
    "The/DET/1/det boy/NOUN/5/poss 's/PART/1/case old/ADJ/5/amod pocket/NOUN/5/compound knife/NOUN/6/nsubj "
    "cuts/VERB/6/ROOT some/DET/8/det paper/NOUN/6/dobj quickly/ADV/6/advmod"
)


def test_the_parser_gives_noun_phrases_nouns_and_verbs():
    expected = {"old pocket knife", "pocket knife", "boy", "pocket", "knife", "cuts", "cuts paper", "paper"}
    assert set(parser.phrases_in(hand_parsed(DOC))) == expected


def test_the_filter_drops_lone_adjectives_and_words_that_the_text_lacks():
    proposed = ["old", "old knife", "cut", "quickly", "the", "banana"]
    assert parser.filtered(proposed, hand_parsed(DOC)) == ["old knife", "cut"]


def test_rare_and_repeated_terms_rank_first_and_each_lemma_stands_once():
    rarity = Rarity.of(["people use dogs", "people use cats", "people"])
    assert rarity.ranked(["people", "use", "dogs", "dog"], "people use dogs") == ["dogs", "use", "people"]
    assert rarity.ranked(["dogs", "use"], "use dogs, use them") == ["use", "dogs"]


@pytest.mark.parametrize(("count", "share", "kept"), [(10, 0.3, 3), (11, 0.3, 4), (1, 0, 1), (25, 0.28, 7)])
def test_the_cut_keeps_the_top_share_rounded_up(count, share, kept):
    phrases = [Phrase(str(place), [place], 1.0) for place in range(count)]
    assert kept_phrases(phrases, GroundingSettings(tfidf=share, fewest_phrases=1)) == phrases[:kept]


def test_the_dictionary_finds_names_by_lemma_and_a_choice_survives_any_cut(ground, tools):
    grounder = ground(tfidf=0, fewest_phrases=1)
    found = concepts(grounder, tools, "Do dogs like sharp things?", "Knives", "in the drawer", "comet", "?")
    assert found == [["sharp"], ["knife"], ["drawer"], [], []]


def test_a_phrase_that_names_no_node_is_aligned_by_cosine(with_parser, ground, tools):
    asked = ("What do dogs do?", "shears", "comet", "unheard of", "")
    assert concepts(ground(concepts="parser"), tools, *asked) == [["dog"], ["scissors"], [], [], []]
    assert concepts(ground(concepts="parser", alignment=0.25), tools, *asked)[2] == ["drawer"]


def test_chinese_goes_to_the_dictionary(with_parser, ground, tools):
    assert concepts(ground(concepts="parser"), tools, "什么可以剪纸？", "一把剪刀") == [["剪纸"], ["剪刀"]]


def test_without_the_extra_auto_is_the_dictionary_and_the_parser_is_refused(ground, tools, monkeypatch):
    monkeypatch.setattr(parser, "is_installed", lambda: False)
    assert concepts(ground(concepts="auto"), tools, "Who barks?", "dogs") == [["bark"], ["dog"]]
    with pytest.raises(HoptrailError, match=r"hoptrail\[paper\].*spacy download"):
        ground(concepts="parser")


def test_a_missing_file_of_vectors_is_named(ground):
    with pytest.raises(HoptrailError, match=r"absent\.txt\.gz does not exist"):
        ground(vectors="absent.txt.gz")


def test_candidates_are_stored_whole_and_do_not_depend_on_their_batch(ground, tiny_encoder, tmp_path):
    grounder = ground(relevance_encoder=tiny_encoder)
    asked = [("What can cut paper?", ["scissors", "dog", "dog"]), ("Who barks?", ["a dog", "scissors"])]
    save_candidates(tmp_path, grounder.candidates(asked))
    for stored, each in zip(load_candidates(tmp_path), asked, strict=True):
        [alone] = grounder.candidates([each])
        assert (stored.question, stored.choices) == (alone.question, alone.choices)
        assert np.array_equal(stored.vectors, alone.vectors)
    # Numberbatch gives the nodes' features, and the encoder their relevance.
    assert grounder.vectors.shape[1] == 4 and grounder.seeds([alone])[0].contexts.shape == (2, 64)


def test_node_vectors_are_computed_once_and_outlive_the_cache(
    tools, examples, settings_with, tmp_path, monkeypatch
):
    monkeypatch.setenv("HOPTRAIL_CACHE", str(tmp_path / "cache"))
    for name in ("first", "second"):
        prepare(tools, examples, settings_with(), 0, tmp_path / name)
    first, second = sorted(tmp_path.glob("*/vectors/*/vectors.npy"))
    assert first.samefile(second)
    shutil.rmtree(tmp_path / "cache")
    vectors = Grounder(tmp_path / "first", tools, settings_with()).vectors
    assert vectors[tools.nodes("dog")].tolist() == [[0, 0, 1, 0]] and vectors.dtype == np.float16
    assert not (tmp_path / "cache").exists()


@pytest.mark.parametrize("segments", [1, 2], ids=["rewritten", "delta"])
def test_vectors_follow_updates(segments, word_file, tmp_path, monkeypatch):
    pytest.importorskip("faiss")
    if segments == 2:
        monkeypatch.setattr("hoptrail.updating.SMALL_GRAPH", 0)
    filler = [(f"filler{number}x", "near", "paper") for number in range(100)]
    kb = hoptrail.build(
        [("scissors", "near", "paper"), ("n1", "near", "paper"), *filler], tmp_path / "kb", train=False
    )
    prepare_space(word_file, kb.names.graph, tmp_path / "space", is_searched=True)
    (tmp_path / "labels.tsv").write_text("n1\tdrawer\n")
    kb.update(
        add=[("dog", "near", "cut")], remove=[("scissors", "near", "paper")], labels=tmp_path / "labels.tsv"
    )
    graph = kb.names.graph
    assert len(graph.segments) == segments
    space = Space(tmp_path / "space", graph)
    nodes, _ = space.nearest(space.embed(["animal", "drawer", "shears"]))
    assert [graph.identify(node)[0] for node in nodes.tolist()] == ["dog", "n1", "cut"]


def test_a_clustered_index_finds_the_nearest_node(tools, word_file, tmp_path, monkeypatch):
    pytest.importorskip("faiss")
    monkeypatch.setenv("HOPTRAIL_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr("hoptrail.grounding.space._MOST_NODES_UNCLUSTERED", 0)
    prepare_space(word_file, tools.graph, tmp_path, is_searched=True)
    space = Space(tmp_path, tools.graph)
    nodes, cosines = space.nearest(space.embed(["shears", "unknown"]))
    assert nodes[:1].tolist() == tools.nodes("scissors")
    assert cosines == pytest.approx([0.9956, -1], abs=1e-3)


def test_a_graph_of_too_many_nodes_is_refused_at_once(ground, monkeypatch):
    monkeypatch.setattr("hoptrail.grounding.space.MAX_NODES", 5)
    with pytest.raises(HoptrailError, match="5 nodes at most; this graph has 12"):
        ground(vectors="never/fetched")


def test_a_folder_can_be_prepared_again_and_searched_without_its_own_index(
    with_parser, tools, examples, settings_with, tiny_encoder, tmp_path
):
    prepare(tools, examples, settings_with(relevance_encoder=tiny_encoder), 0, tmp_path)
    prepare(tools, examples, settings_with(), 0, tmp_path)
    grounder = Grounder(tmp_path, tools, settings_with(concepts="parser"))
    assert concepts(grounder, tools, "Why?", "shears") == [[], ["scissors"]]
    assert grounder.concepts([("Why?", ["shears"])])[0].contexts.shape == (1, 4)

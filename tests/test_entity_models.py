"""`question-gcn`, `embedkgqa` and `embeddings`, through the public interface."""

import shutil

import pytest

import hoptrail
from hoptrail import HoptrailError
from hoptrail.evaluation.link_prediction import filtered_ranks
from hoptrail.folder import part_folder, read_manifest
from hoptrail.inference.vectors import Vectors
from hoptrail.models.settings import EmbeddingSettings
from hoptrail.retrieval.links import links_of
from hoptrail.snapshot import load
from hoptrail.training import embeddings

PEOPLE = [
    f"{first} {last}"
    for first in ("Ada", "Bram", "Cleo", "Dev", "Edda")
    for last in ("Lund", "Mori", "Stone", "Patel", "Marsh", "Ochoa", "Knox", "Byron")
]
TEAMS = ["Falcon", "Heron", "Osprey", "Kestrel", "Plover"]
CITIES = ["Lisbon", "Oslo", "Quito"]
CRAFTS = ["welding", "sewing", "baking", "rowing"]
FACTS = [
    *((person, "works_in", TEAMS[place % 5]) for place, person in enumerate(PEOPLE)),
    *((person, "knows", CRAFTS[place % 4]) for place, person in enumerate(PEOPLE)),
    *((team, "based_in", CITIES[place % 3]) for place, team in enumerate(TEAMS)),
    ("T1", "based_in", "Lisbon"),
    ("T2", "based_in", "Oslo"),
]
SMALL = {"dimensions": 32, "epochs": 12, "learning_rate": 0.01, "batch_size": 16}


def examples(places):
    for place in places:
        person, team, craft = PEOPLE[place], TEAMS[place % 5], CRAFTS[place % 4]
        yield {"question": f"which team is {person} in?", "answers": [team]}
        yield {"question": f"what craft has {person} learned?", "answers": [craft]}
        yield {"question": f"where does {person} work?", "answers": [CITIES[place % 5 % 3]]}
        yield {"question": f"who in {team} is good at {craft}?", "answers": PEOPLE[place % 20 :: 20]}
        yield {"question": f"name the home town of {team}", "answers": [CITIES[place % 5 % 3]]}


def built(folder, facts=FACTS):
    (folder / "facts.tsv").write_text("".join("\t".join(fact) + "\n" for fact in facts))
    (folder / "labels.tsv").write_text("T1\tMerlin\nT2\tMerlin\nloner\tZed Alone\n")
    return hoptrail.build(folder / "facts.tsv", folder / "kb", labels=folder / "labels.tsv", train=False)


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    kb = built(tmp_path_factory.mktemp("entities"))
    kb.train(model="embeddings", settings={"dimensions": 32, "epochs": 8})
    kb.train(examples(range(32)), model="question-gcn", settings=SMALL | {"epochs": 20})
    kb.train(examples(range(32)), model="embedkgqa", settings=SMALL)
    return kb


@pytest.fixture
def copy(trained, tmp_path):
    return hoptrail.open(shutil.copytree(trained.path, tmp_path / "kb"))


@pytest.mark.parametrize(("model", "least"), [("question-gcn", 0.95), ("embedkgqa", 0.7)])
def test_a_model_answers_about_people_that_no_example_names(trained, model, least):
    assert trained.evaluate(examples(range(32, 40)), model=model).acc >= least
    assert trained.info()["models"][model]["settings"]["hops"] == 2


def test_the_gcns_evidence_is_a_chain_from_each_entity(trained):
    (city,) = trained.ask("where does Edda Knox work?", model="question-gcn").answers
    assert city.evidence == [("Edda Knox", "works_in", "Kestrel"), ("Kestrel", "based_in", "Lisbon")]
    result = trained.ask("who in Heron is good at sewing?", model="question-gcn", top=1)
    (person,) = result.answers
    assert ([entity.id for entity in result.entities], result.total) == (["Heron", "sewing"], 2)
    assert person.evidence == [(person.id, "works_in", "Heron"), (person.id, "knows", "sewing")]
    assert not (city.inferred or person.inferred or result.truncated)


def test_an_answer_is_inferred_exactly_where_no_short_chain_leads_to_it(copy):
    copy.train(examples(range(32)), model="embedkgqa", settings={"hops": 1})
    near, far = copy.ask_many(["which team is Ada Lund in?", "where does Ada Lund work?"], model="embedkgqa")
    assert (near.answers[0].inferred, near.answers[0].evidence) == (
        False,
        [("Ada Lund", "works_in", "Falcon")],
    )
    assert (far.answers[0].id, far.answers[0].inferred, far.answers[0].evidence) == ("Lisbon", True, [])


@pytest.mark.parametrize(
    ("question", "cause"),
    [
        ("", "no_entity"),
        ("which team is in?", "no_entity"),
        ("which team is Xavier Nobody in?", "unknown_name"),
        ("where does Ada Lund work since 1999?", "unknown_name"),
        ("how tall might Ada Lund be?", "unsure"),
        ("which team is Zed Alone in?", "unsure"),
        ("name the home town of Merlin", "ambiguous"),
        ("word " * 200, "limit"),
    ],
)
def test_what_cannot_be_answered_is_unknown(trained, question, cause):
    result = trained.ask(question, model="question-gcn")
    assert (result.status, result.cause, result.answers) == ("unknown", cause, [])


def test_embeddings_are_trained_once_for_each_score_function(copy):
    before = read_manifest(copy.path)
    asked = [each for each in examples(range(8)) if "team" in each["question"]]
    options = {"epochs": 1, "pooling": "attention", "entity_attention": "off", "question_attention": False}
    copy.train(asked, dev=asked, model="question-gcn", settings=options)
    copy.train(model="embeddings", settings={"score": "rotate", "epochs": 1})
    after, cards = read_manifest(copy.path), copy.info()["models"]
    assert after.models["embeddings-distmult"] == before.models["embeddings-distmult"]
    assert set(after.models) - set(before.models) == {"embeddings-rotate"}
    assert (after.examples, cards["question-gcn"]["settings"]["hops"]) == (None, 1)
    assert set(cards["question-gcn"]["scores"]) == {"answer_in_subgraph", "dev_acc"}
    assert set(cards["embeddings-rotate"]["scores"]) == {"mrr", "hits_at_1", "hits_at_3", "hits_at_10"}


@pytest.mark.parametrize("most_unsampled", [0, 4000])
def test_embeddings_learn_every_fact_and_a_seed_repeats_them(tmp_path, monkeypatch, most_unsampled):
    monkeypatch.setattr(embeddings, "MOST_NODES_UNSAMPLED", most_unsampled)
    graph, found = built(tmp_path).names.graph, []
    for folder in (tmp_path, tmp_path / "kb"):
        embeddings.teach_embeddings(graph, EmbeddingSettings("complex", 32, epochs=8), 0, folder)
        found.append(Vectors.open(folder, "complex"))
    links = links_of(graph)[0]
    assert (filtered_ranks(found[0], links, links) == 1).mean() > 0.95
    assert (found[0].nodes == found[1].nodes).all()


def test_a_model_of_other_facts_refuses_to_answer(copy):
    kb = built(copy.path.parent, FACTS[1:])
    assert kb.info()["models"]["question-gcn"]["out_of_date"]
    with pytest.raises(HoptrailError, match="have changed since question-gcn"):
        kb.ask("which team is Ada Lund in?", model="question-gcn")


@pytest.mark.parametrize("file", ["weights.safetensors", "nodes.npy", "wording.json"])
def test_a_damaged_model_is_named_as_such(copy, file):
    (part_folder(copy.path, read_manifest(copy.path).models["embedkgqa"]) / file).write_bytes(b"")
    with pytest.raises(HoptrailError, match="is damaged"):
        copy.ask("which team is Ada Lund in?", model="embedkgqa")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"questions": []}, "learns from questions with answers"),
        ({"questions": [{"question": "who is nobody?", "answers": ["Oslo"]}]}, "nothing to learn from"),
        ({"settings": {"score": "rescal"}}, "score must be one of distmult"),
        ({"settings": {"width": 3}}, "no setting 'width'"),
        ({"settings": {"dimensions": 30}}, "multiple of 4"),
        ({"settings": {"hops": 3}}, "from 0 to 2"),
        ({"settings": {"dropout": "nan"}}, "dropout must be a number"),
        ({"encoder": "bert"}, "--encoder does not apply"),
    ],
)
def test_bad_training_input_changes_nothing(copy, options, message):
    before = read_manifest(copy.path)
    with pytest.raises(HoptrailError, match=message):
        copy.train(**{"questions": examples(range(2)), "model": "question-gcn"} | options)
    assert read_manifest(copy.path) == before


def test_removed_facts_are_not_learned_and_their_entities_are_no_answers(copy):
    copy.update(remove=[fact for fact in FACTS if "Quito" in fact], add=[("Osprey", "based_in", "Riga")])
    graph = copy.names.graph
    links, _ = links_of(graph)
    stated = {
        (graph.identify(head)[0], graph.schema.relations[step >> 1].id, graph.identify(tail)[0])
        for head, step, tail in links[links[:, 1] % 2 == 0].tolist()
    }
    assert stated == {fact for fact in FACTS if "Quito" not in fact} | {("Osprey", "based_in", "Riga")}
    copy.train(examples(range(4)), model="embedkgqa", settings={"epochs": 1})
    answerer = load(copy.path).entity_model("embedkgqa")
    (found,) = answerer.model.network.predict([answerer.link("name the home town of Osprey")[1]])
    ranked = {graph.identify(node)[0] for node in found.nodes.tolist()}
    assert {"Riga", "Quito", "Osprey"} & ranked == {"Riga"}

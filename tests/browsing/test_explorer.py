import shutil

import pytest

import hoptrail
from hoptrail.browsing import facts
from hoptrail.browsing.explorer import Explorer
from hoptrail.browsing.facts import NotFound

FACTS = [
    ("Pride and Prejudice", "written_by", "Jane Austen"),
    ("Emma", "written_by", "Jane Austen"),
    ("Emma", "published", "1815"),
    ("Jane Eyre", "written_by", "Charlotte Brontë"),
    ("Charlotte Brontë", "married_to", "Arthur Nicholls"),
    ("Arthur Nicholls", "married_to", "Charlotte Brontë"),
    ("Waterloo", "fought", "1815"),
    ("Isthmus", "written_by", "Q1"),
    ("Emmaline", "written_by", "Q2"),
    ("静夜思", "作者", "李白"),
    *((f"Pamphlet {number}", "kept_in", "Archive") for number in range(300)),
    ("Pamphlet 250", "written_by", "Q1"),
]


@pytest.fixture(scope="module")
def explorer(tmp_path_factory):
    folder = tmp_path_factory.mktemp("books")
    (folder / "facts.tsv").write_text("".join("\t".join(row) + "\n" for row in FACTS), "utf-8")
    (folder / "labels.tsv").write_text("Q1\tAnon\tNobody\nQ2\tAnon\n")
    return Explorer(
        hoptrail.build(folder / "facts.tsv", folder / "books.kb", labels=folder / "labels.tsv", train=False)
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("jane", ["Jane Austen", "Jane Eyre"]),
        ("EMMA", ["Emma", "Emmaline"]),
        ("bronte", ["Charlotte Brontë"]),
        ("and prej", ["Pride and Prejudice"]),
        ("Charlote Bronte", ["Charlotte Brontë"]),
        ("nobody", ["Q1"]),
        ("Q2", ["Q2"]),
        ("夜思", ["静夜思"]),
        ("1815", []),
        ("ride", []),
        ("?", []),
        ("", []),
    ],
)
def test_entities_are_found_by_any_part_of_a_name(explorer, text, expected):
    assert [each.id for each in explorer.find(text).entities] == expected


def test_among_many_matches_the_best_connected_comes_first(explorer):
    found = explorer.find("pam", 3).entities
    assert (len(found), found[0].id, found[0].relations) == (3, "Pamphlet 250", ["written_by", "kept_in"])


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("who wrote pride and p", ["who wrote Pride and Prejudice"]),
        ("who wrote jane ", ["who wrote Jane Austen", "who wrote Jane Eyre"]),
        ("😀 books by aust", ["😀 books by Jane Austen"]),
        ("books by ano", ["books by [Q1]", "books by [Q2]"]),
        ("who wrote [is", ["who wrote [Isthmus]"]),
        ("谁写了《静", ["谁写了《静夜思》"]),
        ("谁写了静夜", ["谁写了静夜思"]),
        ("what is th", []),
        ("who wrote Emma?", []),
    ],
)
def test_the_last_words_are_completed(explorer, typed, expected):
    assert [each.text for each in explorer.complete(typed).completions] == expected


def listed(found):
    return [(each.relation, each.direction, [other.id for other in each.neighbours]) for each in found.groups]


def test_facts_are_grouped_and_a_mutual_one_stands_once(explorer):
    assert listed(explorer.facts("charlotte bronte")) == [
        ("married_to", "both", ["Arthur Nicholls"]),
        ("written_by", "in", ["Jane Eyre"]),
    ]
    assert listed(explorer.facts("1815")) == [("published", "in", ["Emma"]), ("fought", "in", ["Waterloo"])]
    assert listed(explorer.facts("Emma", "published")) == [("published", "out", ["1815"])]


def test_a_hub_comes_in_pages_and_within_the_work_limit(explorer, monkeypatch):
    pages = [explorer.facts("Archive", limit=128, offset=offset).groups[0] for offset in (0, 128, 256, 384)]
    assert [(len(page.neighbours), page.total) for page in pages] == [
        (128, 300),
        (128, 300),
        (44, 300),
        (0, 300),
    ]
    assert len({each.id for page in pages for each in page.neighbours}) == 300
    monkeypatch.setattr(facts, "_EDGES_FOLLOWED", 50)
    (group,) = explorer.facts("Archive").groups
    assert (group.total, group.truncated) == (50, True)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["Nowhere"], "not an id"), (["Anon"], "Q1, Q2"), (["Emma", "price"], "not a relation")],
)
def test_what_is_not_one_thing_is_named(explorer, arguments, message):
    with pytest.raises(NotFound, match=message):
        explorer.facts(*arguments)


def test_relations_come_commonest_first_with_a_stated_fact(explorer):
    found = explorer.relations()
    assert [each.id for each in found.relations[:2]] == ["kept_in", "written_by"]
    assert all(each.example in FACTS or each.example[2] == "Anon" for each in found.relations)
    assert [each.id for each in explorer.relations("Written by").relations] == ["written_by"]
    assert (len(explorer.relations(limit=2, offset=5).relations), found.total) == (1, 6)


def test_a_kb_with_no_model_has_no_examples(explorer):
    overview = explorer.overview()
    assert (overview.name, overview.facts, overview.examples) == ("books", len(FACTS), [])


def test_examples_are_answered(staff):
    examples = Explorer(staff).overview().examples
    assert len(examples) >= 2
    assert {result.status for result in staff.ask_many(examples)} == {"answered"}
    assert Explorer(staff, ["hello", "who works in Heron?"]).overview().examples == ["who works in Heron?"]


def test_browsing_follows_an_update(explorer, tmp_path):
    copy = Explorer(hoptrail.open(shutil.copytree(explorer.kb.path, tmp_path / "copy.kb")))
    assert len(copy.find("emma").entities) == 2
    (tmp_path / "labels.tsv").write_text("Emma\tMiss Woodhouse\n")
    copy.kb.update(
        add=[("Emmanuelle", "written_by", "Q1")],
        remove=[("Emmaline", "written_by", "Q2")],
        labels=tmp_path / "labels.tsv",
    )
    assert [each.label for each in copy.find("emma").entities] == ["Miss Woodhouse", "Emmanuelle"]
    assert [each.id for each in copy.find("miss w").entities] == ["Emma"]
    assert listed(copy.facts("Q1")) == [("written_by", "in", ["Isthmus", "Pamphlet 250", "Emmanuelle"])]

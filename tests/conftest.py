"""Most tests use a tiny random encoder. Those that need real language use the `demo` fixture."""

import os
import re
import string
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, settings

import hoptrail
from hoptrail.folder import read_manifest
from hoptrail.graph.graph import Graph
from hoptrail.linking.names import Names

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=40,
    phases=[Phase.explicit, Phase.generate],
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

STAFF = [
    "Ada Byron",
    "Bram Stone",
    "Cleo Marsh",
    "Dev Patel",
    "Edda Lund",
    "Finn Ochoa",
    "Gus Ferreira",
    "Hana Mori",
]
TEAMS = ["Falcon", "Heron", "Osprey", "Kestrel"]
CITIES = ["Lisbon", "Oslo"]


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A model that takes long to train is trained by one worker alone."""
    for item in items:
        if "staff" in item.fixturenames:
            item.add_marker(pytest.mark.xdist_group("staff"))


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    os.environ["HOPTRAIL_CACHE"] = str(tmp_path_factory.mktemp("cache"))
    os.environ["HOPTRAIL_TEXT_MODEL"] = "none"


@pytest.fixture(scope="session")
def index(tmp_path_factory):
    """Builds an untrained KB from rows of facts and of labels, and gives its `Names`."""

    def make(facts, labels=(), **options):
        folder = tmp_path_factory.mktemp("graph")
        for name, rows in (("facts.tsv", facts), ("labels.tsv", labels)):
            (folder / name).write_text("".join("\t".join(map(str, row)) + "\n" for row in rows), "utf-8")
        root = folder / "kb"
        hoptrail.build(
            folder / "facts.tsv", root, labels=[folder / "labels.tsv"] * bool(labels), train=False, **options
        )
        return Names(Graph(read_manifest(root).segment_folders(root)))

    return make


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    import torch
    import transformers

    sources = Path(hoptrail.__file__).parent.glob("synthesis/english*.*")
    words = set(re.findall("[a-z]+", " ".join(path.read_text("utf-8") for path in sources)))
    words |= {
        "team",
        "teams",
        "works",
        "work",
        "based",
        "squad",
        "crew",
        "budget",
        "colour",
        "paint",
        "river",
    }
    letters = [*string.ascii_lowercase, *string.digits]
    tokens = [
        "[PAD]",
        "[UNK]",
        "[CLS]",
        "[SEP]",
        "[MASK]",
        *sorted({*words, *letters}),
        *(f"##{c}" for c in letters),
    ]
    folder = tmp_path_factory.mktemp("encoder")
    transformers.BertTokenizer(vocab={token: place for place, token in enumerate(tokens)}).save_pretrained(
        folder
    )
    torch.manual_seed(0)
    shape = {"hidden_size": 64, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 64}
    transformers.BertModel(transformers.BertConfig(vocab_size=len(tokens), **shape)).save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="session")
def quick(tiny_encoder):
    """Options for a model that trains in a moment and is not expected to be right."""
    return {"encoder": tiny_encoder, "settings": {"practice": 200, "practice_epochs": 1, "example_steps": 3}}


@pytest.fixture(scope="session")
def staff_file(tmp_path_factory):
    rows = [(person, "works_in", TEAMS[place % 4]) for place, person in enumerate(STAFF)]
    rows += [(team, "based_in", CITIES[place % 2]) for place, team in enumerate(TEAMS)]
    rows += [(person, "reports_to", STAFF[place // 3]) for place, person in enumerate(STAFF) if place]
    rows += [(person, "age", str(30 + place // 2)) for place, person in enumerate(STAFF[:-1])]
    rows += [("T1", "based_in", "Lisbon"), ("T2", "based_in", "Oslo"), ("Ivo \x1b[2JKnox", "works_in", "T1")]
    path = tmp_path_factory.mktemp("staff") / "staff.tsv"
    path.write_text("".join("\t".join(row) + "\n" for row in rows))
    path.with_name("labels.tsv").write_text("T1\tMerlin\nT2\tMerlin\n")
    return path


@pytest.fixture(scope="session")
def staff(staff_file, tiny_encoder):
    """A trained KB that tests must not change."""
    return hoptrail.build(
        staff_file,
        staff_file.with_name("staff.kb"),
        labels=staff_file.with_name("labels.tsv"),
        encoder=tiny_encoder,
        settings={"practice": 15000, "practice_epochs": 7, "width": 64},
    )


@pytest.fixture(scope="session")
def demo():
    from hoptrail.demo import open_demo

    return open_demo()

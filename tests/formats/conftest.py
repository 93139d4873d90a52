import pytest

import hoptrail
from hoptrail.graph.unpacking import stated_facts


@pytest.fixture
def files(tmp_path):
    """Writes texts by file name, and gives the paths."""

    def write(texts):
        for name, text in texts.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(text, "utf-8")
        return [tmp_path / name for name in texts]

    return write


@pytest.fixture
def build(tmp_path, files):
    def make(source, **options):
        source = files(source) if isinstance(source, dict) else source
        return hoptrail.build(source, tmp_path / "kb", train=False, **options)

    return make


@pytest.fixture
def facts_of():
    """A KB's facts as lines of "head relation tail", by name."""

    def read(kb):
        graph = kb.names.graph
        return {
            f"{graph.identify(head)[1]} {graph.schema.relations[relation].names[0]} {graph.identify(tail)[1]}"
            for head, relation, tail in stated_facts(graph)["head", "relation", "tail"].iter_rows()
        }

    return read

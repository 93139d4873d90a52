"""RDF, GraphML, Neo4j and MOOCCube."""

import json

import networkx
import pytest

from hoptrail import HoptrailError
from hoptrail.graph.unpacking import stated_facts

TURTLE = """@prefix : <http://example.org/> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> . @prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
:Q1 a :Poet ; rdfs:label "李白"@zh, "Li Bai"@en ; skos:altLabel "Taibai" ;
    :P19 :Suy%C3%A1b ;
    :born "0701"^^xsd:gYear ; :height "1.75E0"^^xsd:double ; :seen "2020-01-02+08:00"^^xsd:date ;
    :home [ :street "High Street" ] .
:P19 rdfs:label "birthplace"@en, "出生地"@zh ; rdfs:domain :Poet .
"""
RDF_XML = """<!DOCTYPE rdf:RDF [{}]>
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:e="http://example.org/">
<rdf:Description rdf:about="http://example.org/a"><e:r>&x;</e:r></rdf:Description></rdf:RDF>"""


def test_rdf_names_types_values_and_lines(build, facts_of):
    kb = build({"f.ttl": TURTLE})
    assert {fact for fact in facts_of(kb) if "_:" not in fact} == {
        *(
            "Li Bai type Poet",
            "Li Bai birthplace Suyáb",
            "Li Bai born 701",
            "Li Bai height 1.75",
            "Li Bai seen 2020-01-02",
        )
    }
    assert (
        kb.names.nodes("李白") == kb.names.nodes("Taibai") == kb.names.nodes("http://example.org/Q1") == [0]
    )
    relations = {relation.names[0]: relation for relation in kb.names.graph.schema.relations}
    assert (relations["birthplace"].names, relations["birthplace"].head_types) == (
        ["birthplace", "出生地"],
        ["poet"],
    )
    assert [relations[name].kind for name in ("born", "height", "seen")] == [1, 1, 2]
    assert relations["street"].of_records
    assert stated_facts(kb.names.graph)["row"].to_list()[:3] == [3, 4, 5]


def test_an_iri_in_an_update_keeps_its_label(build, files, facts_of):
    kb = build({"f.ttl": TURTLE})
    kb.add(
        files({"g.nt": "<http://example.org/Q1> <http://example.org/P19> <http://example.org/Mianzhou> .\n"})
    )
    assert "Li Bai birthplace Mianzhou" in facts_of(kb)


def test_a_context_or_an_entity_is_never_fetched(build, files, facts_of):
    context, secret = files(
        {"context.jsonld": '{"@context": {"r": "http://example.org/r"}}', "secret.txt": "x"}
    )
    with pytest.raises(HoptrailError, match="never fetched"):
        build(
            {"f.jsonld": json.dumps({"@context": context.as_uri(), "@id": "http://example.org/a", "r": "b"})}
        )
    for name in ("f.rdf", "f.graphml"):
        with pytest.raises(HoptrailError, match=name):
            build({name: RDF_XML.format(f'<!ENTITY x SYSTEM "{secret.as_uri()}">')})
    with pytest.raises(HoptrailError, match="multiply"):
        build({"f.rdf": RDF_XML.format('<!ENTITY y "b"><!ENTITY x "&y;&y;">')})
    assert facts_of(build({"f.owl": RDF_XML.format('<!ENTITY x "b">')})) == {"a r b"}


def test_neo4j_id_spaces_labels_and_arrays(build, facts_of, caplog):
    kb = build(
        {
            "people.csv": "id:ID(Person),name,title,speaks:string[],kids:int,:LABEL\n"
            "1,Ada,Dr,en;fr,1,Person;Actor\n",
            "films.csv": "id:ID(Film),title,x:IGNORE,:LABEL\n1,Rashomon,?,Film\n",
            "ACTED_IN.csv": ":START_ID(Person),role,:END_ID(Film)\n1,Masako,1\n",
        }
    )
    assert facts_of(kb) == {
        *(
            "Ada type Person",
            "Ada type Actor",
            "Ada title Dr",
            "Ada speaks en",
            "Ada speaks fr",
            "Ada kids 1",
        ),
        *("Rashomon type Film", "Ada ACTED_IN Rashomon"),
    }
    acted = kb.names.graph.schema.relations[-1]
    assert (acted.head_types, acted.tail_types, "not read: role" in caplog.text) == (
        ["actor", "person"],
        ["film"],
        True,
    )


def test_an_apoc_export(build, facts_of):
    text = "_id,_labels,name,_start,_end,_type\n0,:Person,Ada,,,\n1,:Person,Bo,,,\n,,,0,1,KNOWS\n"
    assert facts_of(build({"all.csv": text})) == {"Ada type Person", "Bo type Person", "Ada KNOWS Bo"}


def test_an_undirected_edge_holds_both_ways(build, tmp_path):
    graph = networkx.Graph([("a", "b", {"label": "touches", "weight": 2.5})])
    networkx.write_graphml(graph, tmp_path / "g.graphml")
    for source in (graph, tmp_path / "g.graphml"):
        found = build(source).names.graph
        assert (found.schema.relations[0].mutual, stated_facts(found)["weight"].to_list()) == (True, [2.5])


def test_a_mooccube_folder(build, files, facts_of, tmp_path):
    files(
        {
            "entities/course.json": '{"id": "C_1", "name": "数据结构", "about": "<p>x</p>"}\n',
            "entities/teacher.json": '{"id": "T_1", "name": "王老师"}\n',
            "entities/paper.json": '{"id": "P_1", "title": "On Trees"}\n',
            "entities/concept.json": '{"id": "K_树_数学", "name": "树"}\n',
            "relations/teacher-course.json": "T_1\tC_1\n",
            "relations/concept-paper.json": "K_树_数学\tP_1\n",
            "relations/prerequisite-dependency.json": "K_树_数学\tK_B树_数学\n",
            "relations/user-video.json": "",
        }
    )
    kb = build(tmp_path)
    assert facts_of(kb) == {"数据结构 授课教师 王老师", "树 相关论文 On Trees", "B树 先修概念 树"}
    assert kb.names.graph.schema.relations[-1].tail_types == ["老师"]
    files({"relations/user-video.json": "U_1\tV_1\nU_2\n"})
    with pytest.raises(HoptrailError, match=r"user-video\.json, line 2"):
        build(tmp_path)


def test_labels_in_an_update_add_to_the_names(build, files):
    kb = build({"f.ttl": TURTLE})
    prefixes = TURTLE.partition(":Q1")[0]
    kb.add(files({"g.ttl": prefixes + ':Q1 skos:altLabel "Qinglian" .'}))
    assert kb.names.graph.identify(0)[1] == "Li Bai"
    kb.add(files({"g.ttl": prefixes + ':Q1 rdfs:label "Li Po"@fr .'}))
    assert [kb.names.nodes(name) for name in ("Li Bai", "Li Po", "Qinglian", "李白")] == [[0]] * 4

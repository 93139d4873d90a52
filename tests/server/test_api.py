import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, as_completed
from threading import Event

import pytest

import hoptrail
from hoptrail import HoptrailError
from hoptrail.folder import part_folder, read_manifest
from hoptrail.formats.questions import read_examples
from hoptrail.server.access import Access

QUESTION = "who works in Heron?"
ASK = {"question": QUESTION}
CHOOSE = {"question": "where is Heron based?", "choices": ["Lisbon", "Oslo"]}
JSON = {"content-type": "application/json"}
TOKEN = "a-token-for-these-tests"


@pytest.fixture(scope="module")
def served(serving):
    with serving() as both:
        yield both


@pytest.fixture
def client(served):
    return served[1]


def test_results_are_those_of_the_library(served):
    kb, client = served
    questions = [QUESTION, "hello", "", "李白 works in which team?"]
    assert client.post("/ask", json=ASK | {"top": 1}).json() == kb.ask(QUESTION, top=1).to_dict()
    assert client.post("/ask", json={"questions": questions}).json() == {
        "results": [result.to_dict() for result in kb.ask_many(questions)]
    }
    assert client.post("/ask", json={"questions": []}).json() == {"results": []}
    assert client.post("/choose", json=CHOOSE).json() == kb.choose(**CHOOSE).to_dict()


def test_browsing(client):
    assert client.get("/entities?q=bram").json()["entities"][0]["id"] == "Bram Stone"
    assert client.get("/complete?q=who+is+cleo").json()["completions"][0]["text"] == "who is Cleo Marsh"
    assert (
        client.get("/facts?entity=T1&relation=based_in").json()["groups"][0]["neighbours"][0]["id"]
        == "Lisbon"
    )
    assert client.get("/facts?entity=Nobody").status_code == 404
    assert client.get("/schema").json()["total"] == 4


@pytest.mark.parametrize(
    ("sent", "status", "cause"),
    [
        ({"json": {}}, 422, 'either "question" or "questions"'),
        ({"json": ASK | {"questions": []}}, 422, "either"),
        ({"json": {"question": 7}}, 422, "question: Input should be a valid string"),
        ({"json": {"qestion": "a"}}, 422, "qestion"),
        ({"json": {"questions": ["a", "a" * 501]}}, 422, "questions.1: String should have at most 500"),
        ({"json": {"questions": ["a"] * 257}}, 422, "at most 256"),
        ({"json": {"questions": ["a"] * 11, "top": 1000}}, 422, "10,000"),
        ({"json": ASK | {"model": "x"}}, 422, "no model 'x'"),
        ({"content": '{"question": "\\ud800", "\\ud800": 1}', "headers": JSON}, 422, "string"),
        ({"content": "{", "headers": JSON}, 422, "not valid JSON"),
        ({"content": b'"\xff"', "headers": JSON}, 400, "UTF-8"),
        ({"content": "[" * 100_000, "headers": JSON}, 400, "JSON"),
        ({"content": " " * 2**20 + "{}", "headers": JSON}, 413, "1,048,576 bytes"),
        ({"content": [b" " * 2**20, b"{}"], "headers": JSON}, 413, "1,048,576 bytes"),
        ({"data": ASK}, 415, "Content-Type: application/json"),
        ({"json": ASK, "headers": {"host": "localhost.example"}}, 400, "Host"),
        ({"json": ASK, "headers": {"origin": "http://elsewhere.example"}}, 403, "another origin"),
        ({"json": ASK, "headers": {"origin": "null"}}, 403, "another origin"),
        ({"json": ASK, "headers": {"sec-fetch-site": "same-site"}}, 403, "another origin"),
    ],
)
def test_a_refusal_names_its_cause(client, sent, status, cause):
    response = client.post("/ask", **sent)
    assert (response.status_code, cause in response.json()["detail"]) == (status, True), response.text
    assert "default-src 'none'" in response.headers["content-security-policy"]


@pytest.mark.parametrize("host", ["localhost", "LOCALHOST:9000", "[::1]:8000", "127.0.0.1:1"])
def test_any_name_for_loopback_is_accepted(client, host):
    assert client.post("/ask", json=ASK, headers={"host": host, "origin": f"http://{host}"}).is_success


@pytest.mark.parametrize(
    "access", [{"host": "0.0.0.0"}, {"host": ""}, {"other_hosts": ("kb.example",)}, {"token": "short"}]
)
def test_a_server_is_never_open_to_others_without_a_good_token(access):
    with pytest.raises(HoptrailError, match="HOPTRAIL_TOKEN"):
        Access(**access)


def test_a_token_guards_all_that_comes_from_the_kb(serving):
    with serving(token=TOKEN, other_hosts=("kb.example",)) as (_, client):
        for path, methods in client.get("/openapi.json").json()["paths"].items():
            for wrong in ({}, {"authorization": f"Bearer {TOKEN}x"}, {"authorization": TOKEN}):
                status = client.request(*methods, path, headers=wrong).status_code
                assert status == (200 if path == "/health" else 401)
        assert client.get("/page/%2e%2e/app.py").status_code == 404
        right = {"authorization": f"Bearer {TOKEN}", "host": "kb.example"}
        assert client.post("/ask", json=ASK, headers=right).is_success


def test_corrections_are_saved_only_where_they_are_on(served, serving):
    correction = ASK | {"reading": served[0].ask(QUESTION).reading}
    assert served[1].post("/corrections", json=correction).status_code == 403
    assert read_manifest(served[0].path).examples is None
    with serving(corrections=True) as (kb, client):
        assert client.post("/corrections", json=ASK | {"reading": "anything"}).status_code == 422
        assert client.post("/corrections", json=correction).json() == {"status": "saved"}
        (saved,) = read_examples(part_folder(kb.path, read_manifest(kb.path).examples) / "examples.jsonl")
        assert (saved.question, set(saved.answers)) == (QUESTION, {"Bram Stone", "Finn Ochoa"})


def test_an_update_is_taken_up_with_no_failed_request(serving, tmp_path):
    (tmp_path / "new.tsv").write_text("Zora Quill\tworks_in\tHeron\n")
    with serving() as (kb, client), ThreadPoolExecutor() as pool:
        assert client.get("/entities?q=zor").json() == {"entities": []}
        update = pool.submit(hoptrail.open(kb.path).add, tmp_path / "new.tsv")
        while (total := client.post("/ask", json=ASK).raise_for_status().json()["total"]) == 2:
            assert not (update.done() and update.exception())
        assert total == 3
        assert client.get("/entities?q=zor").json()["entities"][0]["id"] == "Zora Quill"


def test_a_new_model_is_taken_up_with_no_failed_request(serving, quick):
    with serving() as (kb, client):
        writer, old = hoptrail.open(kb.path), client.post("/ask", json=ASK).json()
        writer.train(**quick)
        new = writer.ask(QUESTION).to_dict()
        assert new != old
        while (result := client.post("/ask", json=ASK).json()) != new:
            assert result == old


def test_slow_choosing_overloads_only_itself(served, monkeypatch):
    kb, client = served
    release, result = Event(), kb.choose(**CHOOSE)
    monkeypatch.setattr(kb, "choose", lambda *_: release.wait() and result)
    with ThreadPoolExecutor(20) as pool:
        sent = [pool.submit(client.post, "/choose", json=CHOOSE) for _ in range(20)]
        try:
            refused = next(as_completed(sent)).result()
            assert (refused.status_code, refused.headers["retry-after"]) == (503, "1")
            assert client.post("/ask", json=ASK).json()["status"] == "answered"
        finally:
            release.set()
    assert sum(each.result().is_success for each in sent) >= 16


def test_metrics_count_questions_and_hold_no_text_of_a_client(client):
    client.post("/ask", json=ASK)
    client.request("BIND", "/private-words")
    metrics = client.get("/metrics").text
    assert 'hoptrail_questions_total{outcome="answered"}' in metrics
    assert 'hoptrail_request_seconds_count{code="200",route="/ask"}' in metrics
    assert "private-words" not in metrics


def test_schemathesis_finds_no_fault(serving, tmp_path):
    with serving(corrections=True) as (_, client):
        checks = "not_a_server_error,status_code_conformance,response_schema_conformance"
        options = ["--checks", checks, "--max-examples", "10", "--seed", "0", "--phases", "examples,fuzzing"]
        command = [
            sys.executable,
            "-m",
            "schemathesis.cli",
            "run",
            f"{client.base_url}/openapi.json",
            *options,
        ]
        done = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path)
    assert (done.returncode, "Tested: 10" in done.stdout) == (0, True), done.stdout + done.stderr

"""Every address is turned to a server of our own, on the loopback."""

import gzip
import hashlib
import io
import os
import threading
import zipfile
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from hoptrail import HoptrailError
from hoptrail.cli.downloading import download as command
from hoptrail.downloading import drive
from hoptrail.downloading.catalogue import DATA_SETS, Remote
from hoptrail.downloading.fetching import download

PUBLISHED = dict(DATA_SETS)


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        if (body := self.server.pages.get(self.path)) is None:
            return self.send_error(404)
        self.send_response(200)
        self.send_header("Content-Length", str(len(body) + self.server.missing_bytes))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def server(tmp_path, monkeypatch):
    served = HTTPServer(("127.0.0.1", 0), Handler)
    served.url = f"http://127.0.0.1:{served.server_port}"
    served.pages, served.asked, served.missing_bytes = {}, [], 0

    def publish(*remotes, name="conceptnet"):
        here = tuple(replace(remote, url=served.url + remote.url) for remote in remotes)
        monkeypatch.setitem(DATA_SETS, name, replace(PUBLISHED[name], remotes=here))

    served.publish = publish
    for name in PUBLISHED:
        publish(name=name)
    monkeypatch.setattr(drive, "LISTING", f"{served.url}/list")
    monkeypatch.setattr(drive, "CONTENT", f"{served.url}/file")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("HOPTRAIL_CACHE", str(tmp_path))
    threading.Thread(target=served.serve_forever, args=(0.01,), daemon=True).start()
    yield served
    served.shutdown()
    served.server_close()


def sha256(data):
    return hashlib.sha256(data).hexdigest()


def files(folder):
    return sorted(path.name for path in folder.rglob("*") if path.is_file())


def test_a_file_is_fetched_once_and_again_if_damaged(server, tmp_path, capsys):
    server.pages["/edges.csv"] = b"facts"
    server.publish(Remote("/edges.csv", sha256(b"facts")))
    command("ConceptNet")
    path = tmp_path / "data" / "conceptnet" / "edges.csv"
    out, err = capsys.readouterr()
    assert out == f"{path}\n"
    assert "CC BY SA 4.0" in err
    assert f"Next: hoptrail build {path} -o" in err
    assert (download("conceptnet"), len(server.asked)) == ([path], 1)
    path.write_bytes(b"fac")
    assert download("conceptnet")[0].read_bytes() == b"facts"


@pytest.mark.parametrize(
    ("body", "checksum", "missing_bytes", "problem"),
    [
        (b"other", sha256(b"facts"), 0, "published checksum"),
        (b"fac", None, 2, "could not be downloaded"),
        (b"\n<!DOCTYPE html><title>Quota exceeded", None, 0, "a web page"),
        (b"", None, 0, "or nothing"),
        (None, None, 0, "404"),
    ],
)
def test_a_failure_leaves_no_file(server, tmp_path, body, checksum, missing_bytes, problem):
    server.pages["/edges.csv"], server.missing_bytes = body, missing_bytes
    server.publish(Remote("/edges.csv", checksum))
    with pytest.raises(HoptrailError, match=problem):
        download("conceptnet")
    assert not files(tmp_path)


def test_only_the_named_members_of_an_archive_are_unpacked(server, tmp_path):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr("Set/Main/book.txt", "ice is cold")
        archive.writestr("../../stray.txt", "not asked for")
    server.pages["/set.zip"] = data.getvalue()
    server.publish(Remote("/set.zip", members=("Set/Main/book.txt",)))
    assert [path.read_text() for path in download("conceptnet")] == ["ice is cold"]
    assert files(tmp_path) == ["book.txt", "set.zip"]
    server.publish(Remote("/set.zip", members=("Set/absent.txt",)))
    with pytest.raises(HoptrailError, match="could not be unpacked"):
        download("conceptnet")


def test_a_drive_folder_is_walked_with_its_resource_keys(server, tmp_path):
    def entry(link, name):
        return (
            f'<div class="flip-entry"><a href="https://drive.example/{link}" target="_blank">\n'
            f'<div class="flip-entry-list-icon"></div><div class="flip-entry-title">{name}</div></a></div>'
        )

    top = entry("drive/folders/F2?resourcekey=k2", "1-hop") + entry("file/d/A/view", "kb.txt")
    server.pages |= {
        "/list?id=F1&resourcekey=k1": ('<a href="/help">Help</a>' + top).encode(),
        "/list?id=F2&resourcekey=k2": entry("file/d/B/view?usp=x&amp;resourcekey=k3", "qa.txt").encode(),
        "/file?id=A&export=download&confirm=t": b"facts",
        "/file?id=B&resourcekey=k3&export=download&confirm=t": b"questions",
    }
    folder = "/drive/folders/F1?resourcekey=k1"
    server.publish(Remote(folder, members=("kb.txt", "1-hop/qa.txt")))
    for _ in range(2):
        assert [path.read_bytes() for path in download("conceptnet")] == [b"facts", b"questions"]
    assert len(server.asked) == 4
    server.publish(Remote(folder, members=("1-hop/gone.txt",)))
    with pytest.raises(HoptrailError, match=r"lists no gone\.txt.*save it as"):
        download("conceptnet")


def test_names_are_listed(capsys):
    command()
    assert [line.split()[0] for line in capsys.readouterr().out.splitlines()] == list(PUBLISHED)
    with pytest.raises(HoptrailError, match="choose from conceptnet, numberbatch"):
        download("../x")


def test_the_checksums_are_those_of_commonsenseqa(server):
    folder = Path(os.environ.get("HOPTRAIL_DATA", ""), "csqa")
    if not folder.exists():
        pytest.skip("needs CommonsenseQA under HOPTRAIL_DATA")
    for path in folder.iterdir():
        data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        server.pages[f"/{path.name.removesuffix('.gz')}"] = data
    remotes = [replace(each, url=f"/{each.name}") for each in PUBLISHED["commonsenseqa"].remotes]
    server.publish(*remotes, name="commonsenseqa")
    sizes = [len(path.read_bytes().splitlines()) for path in download("commonsenseqa")]
    assert sizes == [9741, 1221, 1140, 8500, 8500, 1241]


def test_the_in_house_split_is_written_out(server):
    first, second = (b'{"id": "%d", "question": "Why?", "choices": ["a", "b"]}\n' % n for n in (1, 2))
    server.pages |= {"/train.jsonl": first + second, "/ids.txt": b"2\n"}
    server.publish(Remote("/train.jsonl"), Remote("/ids.txt"), name="commonsenseqa")
    written = {path.name: path.read_bytes() for path in download("commonsenseqa")[2:]}
    assert written == {"inhouse_train.jsonl": second, "inhouse_test.jsonl": first}

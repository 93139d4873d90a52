import shutil
from contextlib import contextmanager
from threading import Thread

import httpx
import pytest

import hoptrail
from hoptrail.browsing.explorer import Explorer
from hoptrail.server.access import Access
from hoptrail.server.listening import Listener

MORE_FACTS = [
    ("<script>window.ran=1</script><img src=x onerror=window.ran=1>", "works_in", "Osprey"),
    ("李白", "works_in", "Kestrel"),
    ("Wordy " + "very " * 2000 + "long", "works_in", "T2"),
    *((f"Intern {number} " + "x" * 300, "works_in", "T2") for number in range(60)),
]


@pytest.fixture(scope="package", autouse=True)
def no_text_model():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HOPTRAIL_TEXT_MODEL", "none")
        yield


@pytest.fixture(scope="session")
def office(staff, staff_file, tmp_path_factory):
    """The path of `staff` with awkward names added. Tests that change it take a copy."""
    folder = tmp_path_factory.mktemp("office")
    (folder / "more.tsv").write_text("".join("\t".join(row) + "\n" for row in MORE_FACTS), "utf-8")
    path, labels = shutil.copytree(staff.path, folder / "office.kb"), staff_file.with_name("labels.tsv")
    return hoptrail.build([staff_file, folder / "more.tsv"], path, labels=labels, train=False).path


@pytest.fixture(scope="session")
def serving(office, tmp_path_factory):
    """Serves a copy of `office` on a free port; gives the server's own KB, and a client."""

    @contextmanager
    def serve(**access):
        kb = hoptrail.open(shutil.copytree(office, tmp_path_factory.mktemp("served") / "office.kb"))
        listener = Listener(Explorer(kb), Access(**access), port=0)
        thread = Thread(target=listener.run)
        thread.start()
        try:
            with httpx.Client(base_url=listener.url, timeout=120, trust_env=False) as client:
                yield kb, client
        finally:
            listener.stop()
            thread.join()

    return serve

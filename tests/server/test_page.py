"""The page in headless Chromium. Every test also fails on a script error or a request to another server."""

import os
import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from hoptrail import HoptrailError
from hoptrail.folder import read_manifest

TOKEN = "a-token-for-these-tests"
# Cytoscape keeps its instance on the container.
NODES = "document.getElementById('drawing')._cyreg.cy.nodes()"

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not path:
        (pytest.fail if os.environ.get("CI_BROWSER") == "1" else pytest.skip)("chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture(scope="module")
def served(serving):
    with serving(corrections=True) as (kb, client):
        yield kb, str(client.base_url)


@pytest.fixture
def visit(browser):
    faults, pages = [], []

    def open_page(url, **options):
        pages.append(page := browser.new_page(**options))
        origin = "/".join(url.split("/")[:3])
        page.on("pageerror", faults.append)
        page.on(
            "console", lambda note: note.type != "error" or "401" in note.text or faults.append(note.text)
        )
        page.on("request", lambda sent: sent.url.startswith(origin) or faults.append(sent.url))
        page.goto(url)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert not faults


@pytest.fixture(scope="module")
def blank_page(browser, served):
    page = browser.new_page()
    page.goto(served[1])
    return page


def ask(page, question):
    page.fill("#question", question)
    page.press("#question", "Enter")


def drawn(page):
    return dict(page.evaluate(f"() => {NODES}.map((node) => [node.data('entity'), node.renderedPosition()])"))


def test_asking_with_the_keyboard_and_following_the_evidence(visit, served):
    page = visit(served[1])
    expect(page.locator("#question")).to_be_focused()
    page.keyboard.type("what is the age of the manager of hana")
    expect(page.get_by_role("option")).to_contain_text("Hana Mori")
    for key in ("ArrowDown", "Enter", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".answers summary")).to_have_text(["31"])
    expect(page.locator(".reading > .words")).to_have_text("Hana Mori reports to A and A age ?")
    nodes = drawn(page)
    assert list(nodes) == ["Hana Mori", "Cleo Marsh", "31"]
    page.click("#drawing", position=nodes["Cleo Marsh"])
    expect(page.locator("#facts h2")).to_have_text("Cleo Marsh")
    page.locator("#facts").get_by_role("button", name="Osprey").press("Enter")
    expect(page.locator("#facts")).to_contain_text("Lisbon")
    page.keyboard.press("Escape")
    expect(page.locator("#facts")).to_be_hidden()
    page.locator("#examples button").first.click()
    expect(page.locator("#question")).to_have_value(re.compile("^Wh"))
    page.go_back()
    expect(page.locator(".answers summary")).to_have_text(["31"])


def test_unknown_helps_and_a_correction_is_saved(visit, served):
    kb, url = served
    page = visit(url)
    ask(page, "where is Merlin based?")
    expect(page.locator("#result")).to_contain_text("Several entities have this name")
    expect(page.locator("#evidence")).to_be_hidden()
    page.get_by_role("button", name="Merlin (T2)").first.click()
    expect(page.locator(".answers summary")).to_have_text(["Oslo"])
    question = "who does Dev Patel report to?"
    answered = (each for each in kb.ask(question).alternatives if can_teach(kb, question, each.reading))
    reading, before = next(answered).reading, read_manifest(kb.path).examples
    ask(page, question)
    expect(page.locator(".answers summary")).to_have_text(["Bram Stone"])
    page.get_by_text("Not what you meant?").click()
    page.locator(".others li", has=page.get_by_title(reading, exact=True)).get_by_role("button").click()
    expect(page.locator(".others")).to_contain_text("Saved as an example")
    assert read_manifest(kb.path).examples != before


def can_teach(kb, question, reading):
    try:
        kb.correct(question, reading)
    except HoptrailError:  # it has no answers
        return False
    return True


def test_choosing_shows_probabilities(visit, served):
    page = visit(served[1])
    page.get_by_text("Multiple choice").click()
    page.fill("#choices", "Lisbon\nOslo\n")
    ask(page, "where is Heron based?")
    expect(page.locator(".value")).to_have_text("Oslo")
    expect(page.locator(".choice")).to_have_text([re.compile(r"Lisbon\d+%"), re.compile(r"Oslo\d+%")])
    assert set(drawn(page)) == {"Heron", "Oslo"}


def test_labels_stay_text(visit, served):
    label = "<script>window.ran=1</script><img src=x onerror=window.ran=1>"
    page = visit(served[1])
    page.fill("#question", "<script>win")
    expect(page.get_by_role("option")).to_contain_text(label)
    ask(page, "who works in Osprey?")
    page.locator(".answers summary", has_text=label).click()
    page.click("#drawing", position=drawn(page)[label])
    expect(page.locator("#facts h2")).to_have_text(label)
    assert (page.evaluate("() => window.ran"), page.locator("main script, main img").count()) == (None, 0)


@pytest.mark.parametrize(
    ("fields", "shown"),
    [({"value": 2}, "2"), ({"value": True}, "Yes"), ({"value": False, "answers": [], "total": 0}, "No")],
)
def test_values_and_inferred_answers(visit, served, fields, shown):
    result = served[0].ask("who works in Heron?").to_dict()
    result["answers"][1] |= {"inferred": True, "score": 0.5}
    page = visit(served[1])
    page.route("**/ask", lambda route: route.fulfill(json=result | fields))
    ask(page, "anything")
    expect(page.locator(".value")).to_have_text(shown)
    expect(page.locator(".badge")).to_have_text(["inferred, 50%"] * bool(fields["value"]))


@pytest.mark.parametrize(
    ("reading", "words"),
    [
        ("count of (Heron <-works_in- ?)", "how many (? works in Heron)"),
        ("* -works_in-> ? and not Oslo <-based_in- ?", "something works in ? and not ? based in Oslo"),
        ("Heron -part_of->... ?", "Heron part of ?, and so on to the end"),
        (
            "(Heron <-works_in- ? and start_year > 9) -age-> ?",
            "(? works in Heron and start year > 9), then those age ?",
        ),
        (
            "largest by count(? <-works_in- *) of (Heron)",
            "largest by how often (something works in ?) of (Heron)",
        ),
        ("Heron -作者-> * <-married-to-> ?", "Heron 的作者是 A and A married-to ?"),
    ],
)
def test_a_reading_is_put_in_words(blank_page, reading, words):
    script = """async (reading) => {
        const { inWords } = await import("./page/wording.js");
        return inWords(reading, [{ label: "Heron" }]).textContent;
    }"""
    assert blank_page.evaluate(script, reading) == words


def test_a_phone_in_chinese_with_long_names(visit, served):
    page = visit(served[1], locale="zh-CN", viewport={"width": 360, "height": 700})
    ask(page, "who works in [T2]?")
    expect(page.locator("#result h2").first).to_have_text("61 个答案")
    page.get_by_role("button", name="显示更多").click()
    expect(page.locator(".answers summary")).to_have_count(61)
    assert page.evaluate("() => document.documentElement.scrollWidth") <= 360


def test_the_token_reaches_no_address_and_serves_the_api_page_too(visit, serving):
    with serving(token=TOKEN) as (_, client):
        page, addresses = visit(str(client.base_url)), []
        page.on("request", lambda sent: addresses.append(sent.url))
        page.fill("#token", "wrong")
        page.keyboard.press("Enter")
        expect(page.get_by_role("alert")).to_have_text("That token was not accepted.")
        page.fill("#token", TOKEN)
        page.keyboard.press("Enter")
        ask(page, "where is Heron based?")
        expect(page.locator(".answers summary")).to_have_text(["Oslo"])
        addresses.append(page.url)
        page.get_by_role("link", name="API").click()
        page.get_by_text("POST /ask").click()
        expect(page.locator("details[open]")).to_contain_text("evidence: [string, string, string][]")
        page.locator("details[open]").get_by_role("button", name="Send").click()
        expect(page.locator("details[open] [role=status]")).to_contain_text("HTTP 200")
        assert not any(TOKEN in address for address in addresses)

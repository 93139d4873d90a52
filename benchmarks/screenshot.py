"""Redraw docs/page.png from the demo graph: python benchmarks/screenshot.py. It needs chromium on PATH."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

PICTURE = Path(__file__).parents[1] / "docs" / "page.png"
QUESTION = "which other novels did the writer of Mansfield Park write?"


def capture(url: str) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1200, "height": 600}, device_scale_factor=1.5)
        page.goto(url)
        page.fill("#question", QUESTION)
        page.keyboard.press("Enter")
        page.locator(".proof").get_by_role("button", name="Jane Austen").first.click()
        page.wait_for_selector("#facts")
        page.mouse.move(0, 0)
        bottom = page.evaluate("() => document.getElementById('examples').offsetTop")
        page.screenshot(path=PICTURE, full_page=True, clip={"x": 0, "y": 0, "width": 1200, "height": bottom})


if __name__ == "__main__":
    command = [sys.executable, "-m", "hoptrail", "demo", "--serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            capture(re.search(r"http://\S+", server.stdout.readline())[0])
        finally:
            server.terminate()
    print(f"{PICTURE}: {PICTURE.stat().st_size // 1000} KB")

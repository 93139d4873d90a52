"""The files of a public Google Drive folder. gdown drops the resource keys that an old folder needs."""

import html
import re
from urllib.parse import parse_qs, urlencode, urlsplit

import requests

LISTING = "https://drive.google.com/embeddedfolderview"
CONTENT = "https://drive.usercontent.google.com/download"

_LINK = re.compile(r"/(?:folders|file/d)/([\w-]+)")
_ENTRY = re.compile(r'<a href="([^"]+)"(?:(?!</a>).)*?class="flip-entry-title">([^<]*)<', re.DOTALL)
_SECONDS_TO_WAIT = 30


def is_drive_folder(url: str) -> bool:
    return "/drive/folders/" in url


class DriveFolder:
    def __init__(self, link: str) -> None:
        self._link = link
        self._listings: dict[str, dict[str, str]] = {}

    def url_of(self, path: str) -> str:
        """Only ids and keys are taken from a listing, so it cannot lead to another host."""
        link = self._link
        for name in path.split("/"):
            if not (link := self._entries(link).get(name, "")):
                raise FileNotFoundError(f"the folder lists no {name}")
        return f"{CONTENT}?{_query(link)}&export=download&confirm=t"

    def _entries(self, link: str) -> dict[str, str]:
        if link not in self._listings:
            page = requests.get(f"{LISTING}?{_query(link)}", timeout=_SECONDS_TO_WAIT)
            page.raise_for_status()
            self._listings[link] = {
                html.unescape(name).strip(): html.unescape(target)
                for target, name in _ENTRY.findall(page.text)
                if _LINK.search(target)
            }
        return self._listings[link]


def _query(link: str) -> str:
    keys = parse_qs(urlsplit(link).query).get("resourcekey", [])
    return urlencode({"id": _LINK.findall(link)[0], "resourcekey": keys}, doseq=True)

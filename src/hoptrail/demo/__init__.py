"""A small graph of well-known novels and their writers."""

import hashlib
import logging
from importlib.metadata import version
from pathlib import Path

from hoptrail.building import build
from hoptrail.cache import cache_folder
from hoptrail.errors import HoptrailError
from hoptrail.knowledge_base import KnowledgeBase

log = logging.getLogger(__name__)

FACTS = Path(__file__).with_name("facts.tsv")
QUESTIONS = (
    "who wrote Frankenstein?",
    "where was the author of one hundred years of solitude born?",
    "which other novels did the writer of Mansfield Park write?",
    "which country was the author of Anna Karenina born in?",
    "what did Charles Dikens write?",
    "which books by Orwell were published in 1949?",
    "how many novels did Jane Austen write after 1812?",
    "what is the price of Jane Eyre?",
)


def open_demo() -> KnowledgeBase:
    """The demo KB, built on first use and kept in the user's cache."""
    identity = hashlib.sha256(FACTS.read_bytes() + version("hoptrail").encode()).hexdigest()[:8]
    path = cache_folder("demo") / f"novels-{identity}.kb"
    try:
        return KnowledgeBase(path)
    except HoptrailError:
        log.info("Building the demo graph; this takes a minute or two, once.")
        return build(FACTS, path)

"""Ask a knowledge graph a question in plain language, and get the answer with the facts that prove it."""

from hoptrail.building import build
from hoptrail.downloading.fetching import download
from hoptrail.errors import HoptrailError
from hoptrail.knowledge_base import KnowledgeBase, open
from hoptrail.results import Answer, Result
from hoptrail.runtime.sessions import use_gpu

__all__ = ["Answer", "HoptrailError", "KnowledgeBase", "Result", "build", "download", "open", "use_gpu"]

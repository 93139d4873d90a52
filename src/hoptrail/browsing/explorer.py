"""`Explorer`: one KB, open for browsing, as it stands at each call."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from threading import Lock

from hoptrail.browsing.examples import example_questions
from hoptrail.browsing.facts import Facts, facts_of
from hoptrail.browsing.schema import Relations, Starts, describe, sample_starts
from hoptrail.browsing.search import Completions, Matches, Search
from hoptrail.folder import DEFAULT_MODEL
from hoptrail.knowledge_base import KnowledgeBase

_EXAMPLES = 6


@dataclass(slots=True)
class Overview:
    name: str
    facts: int
    entities: int
    relations: int
    models: list[str]
    examples: list[str]
    """Questions that this KB answers."""


class _View:
    """What is worked out once for each state of the KB."""

    def __init__(self, kb: KnowledgeBase, earlier: "_View | None") -> None:
        self.names = kb.names
        self.search: Search = Search(self.names, earlier.search if earlier else None)
        self.overview: Overview | None = None

    @cached_property
    def starts(self) -> Starts:
        return sample_starts(self.names.graph)


class Explorer:
    """Threads may share one. `examples` are offered, if the KB answers them, in place of generated ones."""

    def __init__(self, kb: KnowledgeBase, examples: Sequence[str] = (), name: str | None = None) -> None:
        self.kb = kb
        self._examples, self._name = list(examples), name or kb.path.name.removesuffix(".kb")
        self._latest = _View(kb, None)
        self._lock = Lock()

    def _view(self) -> _View:
        with self._lock:
            if self._latest.names is not self.kb.names:
                self._latest = _View(self.kb, self._latest)
            return self._latest

    def find(self, text: str, limit: int = 10) -> Matches:
        return self._view().search.find(text, limit)

    def complete(self, text: str, limit: int = 8) -> Completions:
        return self._view().search.complete(text, limit)

    def facts(self, entity: str, relation: str | None = None, limit: int = 10, offset: int = 0) -> Facts:
        return facts_of(self.kb.names, entity, relation, limit, offset)

    def relations(self, containing: str = "", limit: int = 50, offset: int = 0) -> Relations:
        view = self._view()
        return describe(view.names.graph, view.starts, containing, limit, offset)

    def overview(self) -> Overview:
        view = self._view()
        if view.overview is None:
            info = self.kb.info()
            examples = self._answered_examples(view) if DEFAULT_MODEL in info["models"] else []
            counts = info["facts"], info["entities"], len(info["relations"])
            view.overview = Overview(self._name, *counts, list(info["models"]), examples)
        return view.overview

    def _answered_examples(self, view: _View) -> list[str]:
        given = [each.question for each in self.kb.ask_many(self._examples) if each.status == "answered"]
        return given or example_questions(view.names.graph, view.starts, self.kb.ask_many, _EXAMPLES)

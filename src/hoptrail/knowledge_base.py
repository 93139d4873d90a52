"""`KnowledgeBase`: everything that can be done with a KB. What only some calls need is imported by them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hoptrail.errors import HoptrailError
from hoptrail.folder import DEFAULT_MODEL, read_manifest, writing
from hoptrail.linking.names import Names
from hoptrail.parallel import chunks, in_threads
from hoptrail.progress import track
from hoptrail.results import Result
from hoptrail.snapshot import (
    CHOICE_MODEL,
    CHOICE_MODELS,
    ENTITY_MODELS,
    PAIR_MODEL,
    Answers,
    Snapshot,
    check_model,
    load,
)
from hoptrail.summary import summarise

if TYPE_CHECKING:
    from hoptrail.choosing.results import ChoiceResult, ChoiceScores
    from hoptrail.evaluation.metrics import Evaluation
    from hoptrail.formats.questions import QuestionSource
    from hoptrail.updating import Changes

    Questions = QuestionSource | Iterable[QuestionSource]

File = str | PathLike[str]


class KnowledgeBase:
    """A graph, its name index and its trained models. Threads may share one."""

    def __init__(self, path: File) -> None:
        self.path = Path(path).absolute()
        self._snapshot = load(Path(path))

    def __repr__(self) -> str:
        return f"<KnowledgeBase {str(self.path)!r}: {self.names.graph.fact_count:,} facts>"

    @property
    def names(self) -> Names:
        """The graph and its name index, as they stand now."""
        return self._snapshot.names

    def ask(self, question: str, *, top: int = 10, model: str = DEFAULT_MODEL, infer: bool = False) -> Result:
        """The first `top` answers, or all for 0. What cannot be answered is `unknown`, not an error.

        `infer` adds likely answers that the graph does not state.
        """
        return self._answerer(model, top, infer).answer([_checked(question)], top)[0]

    def ask_many(
        self, questions: Iterable[str], *, top: int = 10, model: str = DEFAULT_MODEL, infer: bool = False
    ) -> list[Result]:
        """As `ask` for each question, in batches on every core."""
        return list(self.ask_each(questions, top=top, model=model, infer=infer))

    def ask_each(
        self, questions: Iterable[str], *, top: int = 10, model: str = DEFAULT_MODEL, infer: bool = False
    ) -> Iterator[Result]:
        """As `ask_many`, but yields the results as they come, so memory stays flat."""
        if isinstance(questions, str):
            raise HoptrailError("Expected a list of questions; use `ask` for one.")
        answerer = self._answerer(model, top, infer)
        batches = chunks(map(_checked, questions), batch_size(top))
        if isinstance(questions, list) and len(questions) <= batch_size(top):
            return chain.from_iterable(answerer.answer(batch, top) for batch in batches)
        return chain.from_iterable(in_threads(lambda batch: answerer.answer(batch, top), batches))

    def choose(self, question: str, choices: Sequence[str], *, model: str = CHOICE_MODEL) -> "ChoiceResult":
        """The likeliest of `choices`, and the facts that speak for each."""
        return next(self.choose_each([(question, choices)], model=model))

    def choose_each(
        self, questions: Iterable[tuple[str, Sequence[str]]], *, model: str = CHOICE_MODEL
    ) -> "Iterator[ChoiceResult]":
        """As `choose` for each pair of a question and its choices."""
        chooser = self._current().chooser(model)
        return chooser.choose_each((_checked(question), choices) for question, choices in questions)

    def evaluate(
        self, questions: "Questions", *, model: str | None = None, infer: bool = False
    ) -> "Evaluation | ChoiceScores":
        """Score a model on questions with known answers: files, or records with the same fields."""
        from hoptrail.evaluation.metrics import evaluate
        from hoptrail.formats.questions import read_examples

        sources = _listed(questions)
        if (model := _model_for(sources, model)) in CHOICE_MODELS:
            from hoptrail.choosing.examples import read_checked, score

            asked = read_checked(sources, need_answers=True)
            return score(
                asked, self.choose_each(((each.question, each.choices) for each in asked), model=model)
            )
        examples = read_examples(sources)
        results = self.ask_each((example.question for example in examples), top=0, model=model, infer=infer)
        return evaluate(examples, track(results, "Answering", len(examples)), self.names)

    def train(
        self,
        questions: "Questions" = (),
        *,
        dev: "Questions" = (),
        model: str | None = None,
        encoder: str | None = None,
        seed: int | None = None,
        settings: Mapping[str, object] | None = None,
        forget: bool = False,
        distributed: bool = False,
    ) -> str:
        """Learn from these examples and, unless `forget`, from those that the KB was given before.

        Gives the model's name. The encoder, the seed and the settings stay as they were last given.
        Models that stop early watch `dev`. With `distributed`, every process that torchrun started must
        make this same call.
        """
        from hoptrail import teaching
        from hoptrail.formats.questions import read_examples
        from hoptrail.training.settings import Choice

        sources, choice = _listed(questions), Choice(encoder, seed, dict(settings or {}))
        model = _model_for(sources, model)
        read_manifest(self.path)
        if distributed:
            from hoptrail.training.workers import writing_together
        with (writing_together if distributed else writing)(self.path) as writer:
            if model == PAIR_MODEL:
                from hoptrail import pair_teaching

                pair_teaching.write_model(writer, sources, _listed(dev), choice)
            elif model == CHOICE_MODEL:
                from hoptrail.choosing import teaching as choice_teaching

                choice_teaching.write_model(writer, sources, _listed(dev), choice, forget)
            elif model in ENTITY_MODELS:
                from hoptrail import entity_models

                examples = read_examples(sources) or teaching.saved_examples(writer)
                entity_models.write_model(writer, model, examples, read_examples(dev), choice)
            else:
                teaching.write_model(writer, read_examples(sources), choice, forget)
        self.refresh()
        return model

    def correct(self, question: str, reading: str) -> None:
        """Save, for the next `train`, that `question` meant `reading`: its own or one of its alternatives."""
        from hoptrail.teaching import write_correction

        result = self._snapshot.paths().answer_as(_checked(question), reading)
        with writing(self.path) as writer:
            write_correction(writer, result)
        self.refresh()

    def add(self, facts: Any, **options: Any) -> "Changes":
        """Add facts, in any form that `build` takes. They are answerable at once."""
        return self.update(add=facts, **options)

    def remove(self, facts: Any, **options: Any) -> "Changes":
        return self.update(remove=facts, **options)

    def update(self, *, add: Any = (), remove: Any = (), labels: Any = (), **options: Any) -> "Changes":
        """Remove facts and add others, in one step that happens whole or not at all."""
        from hoptrail.updating import write_update

        read_manifest(self.path)
        with writing(self.path) as writer:
            changes = write_update(writer, add, remove, labels, **options)
        self.refresh()
        return changes

    def refresh(self) -> bool:
        """Take up what has been written since. Questions under way end on the old state."""
        is_stale = read_manifest(self.path) != self._snapshot.manifest
        if is_stale:
            self._snapshot = load(self.path, self._snapshot)
        return is_stale

    def warm_up(self) -> None:
        """Load the compiled kernels, so that the first question is as quick as the rest."""
        if DEFAULT_MODEL in self._snapshot.manifest.models:
            self._snapshot.paths().warm_up()

    def info(self) -> dict[str, Any]:
        """What the KB holds."""
        snapshot = self._snapshot
        return summarise(snapshot.manifest, snapshot.names.graph, snapshot.cards)

    def _current(self) -> Snapshot:
        """For models that load on first use: a writer may have deleted their parts since."""
        if not self._snapshot.is_on_disk():
            self.refresh()
        return self._snapshot

    def _answerer(self, model: str, top: int, infer: bool) -> Answers:
        check_model(model, [DEFAULT_MODEL, *ENTITY_MODELS[:-1]])
        if top < 0:
            raise HoptrailError("The number of answers must be 0, for all, or more.")
        if model != DEFAULT_MODEL:
            return self._current().entity_model(model)
        return self._current().inferring() if infer else self._snapshot.paths()


def open(path: File) -> KnowledgeBase:
    """Open a KB that `build` made."""
    return KnowledgeBase(path)


def batch_size(top: int) -> int:
    """Smaller where every answer is wanted: a question about a hub has very many."""
    return 512 if 0 < top <= 100 else 64


def _checked(question: str) -> str:
    if not isinstance(question, str):
        raise HoptrailError(f"A question must be text, not {type(question).__name__}.")
    # Undecodable bytes from a terminal arrive as surrogates, which JSON cannot hold.
    return question.encode(errors="replace").decode()


def _listed(questions: "Questions") -> "list[QuestionSource]":
    if isinstance(questions, str | PathLike | Mapping) or not isinstance(questions, Iterable):
        return [questions]
    return list(questions)


def _model_for(sources: "list[QuestionSource]", model: str | None) -> str:
    from hoptrail.formats.choices import has_choices

    if model is None:
        return CHOICE_MODEL if has_choices(sources) else DEFAULT_MODEL
    check_model(model, [DEFAULT_MODEL, *ENTITY_MODELS, *CHOICE_MODELS])
    return model

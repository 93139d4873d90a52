"""`KnowledgeBase`."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hoptrail.errors import HoptrailError
from hoptrail.folder import DEFAULT_MODEL, Manifest, damaged, part_folder, read_manifest, writing
from hoptrail.graph.graph import Graph
from hoptrail.graph.segment import NodeKind
from hoptrail.linking.names import Names
from hoptrail.parallel import chunks, in_threads
from hoptrail.progress import track
from hoptrail.results import Result
from hoptrail.runtime.answerer import Answerer
from hoptrail.runtime.reader import Reader

if TYPE_CHECKING:
    from hoptrail.evaluation.metrics import Evaluation
    from hoptrail.formats.questions import QuestionSource

File = str | PathLike[str]


@dataclass(frozen=True, slots=True)
class _State:
    manifest: Manifest
    names: Names
    answerer: Answerer | None


class KnowledgeBase:
    """A graph, its name index and its trained model. Threads may share one."""

    def __init__(self, path: File) -> None:
        self.path = Path(path).absolute()
        self._state = _load(Path(path))

    def __repr__(self) -> str:
        return f"<KnowledgeBase {str(self.path)!r}: {self._state.names.graph.fact_count:,} facts>"

    def ask(self, question: str, *, top: int = 10, model: str = DEFAULT_MODEL) -> Result:
        """The first `top` answers, or all for 0. What cannot be answered is `unknown`, not an error."""
        return self._answerer(model, top).answer([_checked(question)], top)[0]

    def ask_many(
        self, questions: Iterable[str], *, top: int = 10, model: str = DEFAULT_MODEL
    ) -> list[Result]:
        """As `ask` for each question, in batches on every core."""
        return list(self.ask_each(questions, top=top, model=model))

    def ask_each(
        self, questions: Iterable[str], *, top: int = 10, model: str = DEFAULT_MODEL
    ) -> Iterator[Result]:
        """As `ask_many`, but yields the results as they come, so memory stays flat."""
        if isinstance(questions, str):
            raise HoptrailError("Expected a list of questions; use `ask` for one.")
        answerer = self._answerer(model, top)
        batches = chunks(map(_checked, questions), batch_size(top))
        return chain.from_iterable(in_threads(lambda batch: answerer.answer(batch, top), batches))

    def evaluate(
        self, questions: "QuestionSource | Iterable[QuestionSource]", *, model: str = DEFAULT_MODEL
    ) -> "Evaluation":
        """Score the model on questions with known answers: files, or records with the same fields."""
        from hoptrail.evaluation.metrics import evaluate
        from hoptrail.formats.questions import read_examples

        examples = read_examples(questions)
        results = self.ask_each((example.question for example in examples), top=0, model=model)
        return evaluate(examples, track(results, "Answering", len(examples)), self._state.names)

    def train(
        self,
        questions: "QuestionSource | Iterable[QuestionSource]" = (),
        *,
        model: str = DEFAULT_MODEL,
        encoder: str | None = None,
        seed: int | None = None,
        settings: Mapping[str, object] | None = None,
        forget: bool = False,
    ) -> None:
        """Learn from these examples and, unless `forget`, from those that the KB was given before.

        The encoder, the seed and the settings stay as they were last given.
        """
        from hoptrail.formats.questions import read_examples
        from hoptrail.teaching import write_model
        from hoptrail.training.settings import Choice

        _check_model(model)
        examples = read_examples(questions)
        read_manifest(self.path)
        with writing(self.path) as writer:
            write_model(writer, examples, Choice(encoder, seed, dict(settings or {})), forget)
        self._state = _load(self.path)

    def warm_up(self) -> None:
        """Load the compiled kernels, so that the first question is as quick as the rest."""
        if self._state.answerer:
            self.ask(f"[{self._state.names.graph.identify(0)[0]}]")

    def refresh(self) -> bool:
        """Take up what another process has written since. Questions under way end on the old state."""
        is_stale = read_manifest(self.path) != self._state.manifest
        if is_stale:
            self._state = _load(self.path)
        return is_stale

    @property
    def names(self) -> Names:
        """The graph and its name index, as they stand now."""
        return self._state.names

    def info(self) -> dict[str, Any]:
        """What the KB holds."""
        state = self._state
        graph = state.names.graph
        models = {DEFAULT_MODEL: state.answerer.reader.card} if state.answerer else {}
        values = sum(int(segment.kinds.astype(bool).sum()) for segment in graph.segments)
        return {
            "format": state.manifest.format,
            "facts": graph.fact_count,
            "entities": graph.node_count - values,
            "values": values,
            "files": list(state.manifest.files),
            "relations": [
                {
                    "id": each.id,
                    "label": each.names[0],
                    "facts": each.facts,
                    "tails": NodeKind(each.kind).name.lower(),
                    "mutual": each.mutual,
                }
                for each in graph.schema.relations
            ],
            "models": {
                name: {key: card[key] for key in ("encoder", "examples", "seed", "settings")}
                for name, card in models.items()
            },
        }

    def _answerer(self, model: str, top: int) -> Answerer:
        _check_model(model)
        if top < 0:
            raise HoptrailError("The number of answers must be 0, for all, or more.")
        if self._state.answerer is None:
            raise HoptrailError(f"{self.path.name} has no model yet; run `hoptrail train` on it first.")
        return self._state.answerer


def open(path: File) -> KnowledgeBase:
    """Open a KB that `build` made."""
    return KnowledgeBase(path)


def batch_size(top: int) -> int:
    """Smaller where every answer is wanted: a question about a hub has very many."""
    return 256 if 0 < top <= 100 else 64


def _checked(question: str) -> str:
    if not isinstance(question, str):
        raise HoptrailError(f"A question must be text, not {type(question).__name__}.")
    # Undecodable bytes from a terminal arrive as surrogates, which JSON cannot hold.
    return question.encode(errors="replace").decode()


def _check_model(model: str) -> None:
    if model != DEFAULT_MODEL:
        raise HoptrailError(f"There is no model {model!r}; the only one is {DEFAULT_MODEL}.")


def _load(root: Path) -> _State:
    manifest = read_manifest(root)
    try:
        names = Names(Graph(manifest.segment_folders(root)))
        model = manifest.models.get(DEFAULT_MODEL)
        reader = Reader(part_folder(root, model), names.graph.schema) if model else None
    except Exception as error:  # ONNX Runtime and tokenizers raise plain Exception for a bad file
        if read_manifest(root) != manifest:  # a writer has just replaced those parts
            return _load(root)
        raise damaged(root, str(error).partition("\n")[0]) from None
    return _State(manifest, names, Answerer(names, reader, manifest.files) if reader else None)

"""Fine-tuning T5 to write a question's concepts."""

import logging
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import torch

from hoptrail.cache import cache_folder, digest, made_once, stamp
from hoptrail.choosing.terms import terms
from hoptrail.formats.choices import ChoiceExample
from hoptrail.grounding.candidates import Phrase
from hoptrail.grounding.finder import Finder
from hoptrail.grounding.links import link_files
from hoptrail.grounding.settings import GroundingSettings
from hoptrail.grounding.t5 import OUTPUT_TOKENS, SEPARATOR, inputs_for, load_t5, tokenized
from hoptrail.hub import fetch_model
from hoptrail.parallel import chunks
from hoptrail.training.loop import fit, seeded
from hoptrail.training.stopping import EarlyStopping
from hoptrail.words import split_words

log = logging.getLogger(__name__)

Lesson = tuple[str, str]
"""A question, and what T5 should write for it."""

_MOST_TARGETS = 4
_HELD_OUT = 10  # one lesson in so many decides when to stop
_BATCHES_SORTED_TOGETHER = 8
_IGNORED = -100


def target_of(concept: str, parsed: Sequence[Phrase]) -> list[str]:
    """The question's own concept, if it has one, and then the parser's best phrases that add a word."""
    chosen: list[str] = []
    covered: set[str] = set()
    for phrase in (concept, *(each.text for each in parsed)):
        if not covered.issuperset(own := terms(split_words(phrase))):
            chosen.append(" ".join(phrase.replace(SEPARATOR.strip(), " ").split()))
            covered.update(own)
    return chosen[:_MOST_TARGETS]


def prepare_t5(
    examples: Sequence[ChoiceExample], finder: Finder, settings: GroundingSettings, seed: int, folder: Path
) -> None:
    """The same lessons and settings give the T5 that is already in the cache."""
    source = fetch_model(
        settings.t5,
        ["config.json", "model.safetensors", "tokenizer.json"],
        advice=" Set concepts=parser to do without it.",
    )
    places = np.random.default_rng(seed).permutation(len(examples))[: settings.t5_examples]
    chosen = [examples[place] for place in places]
    pairs = zip(chosen, finder.in_questions([each.question for each in chosen]), strict=True)
    lessons = [(each.question, SEPARATOR.join(target_of(each.concept, parsed))) for each, parsed in pairs]
    training = (settings.t5_epochs, settings.t5_learning_rate, settings.t5_batch_size, seed)
    key = digest(stamp(source), lessons, training)
    tuned = made_once(
        cache_folder("extractors") / key, lambda draft: _fine_tune(source, lessons, settings, seed, draft)
    )
    link_files(tuned.iterdir(), folder)


def _fine_tune(
    source: Path, lessons: list[Lesson], settings: GroundingSettings, seed: int, folder: Path
) -> None:
    tokenizer, model = load_t5(source)
    size = settings.t5_batch_size
    held, taught = (
        sorted(lessons[: len(lessons) // _HELD_OUT], key=_length),
        lessons[len(lessons) // _HELD_OUT :],
    )

    def loss_of(batch: list[Lesson]) -> torch.Tensor:
        questions, targets = zip(*batch, strict=True)
        wanted = tokenized(tokenizer, targets, OUTPUT_TOKENS)
        labels = wanted.input_ids.masked_fill(wanted.attention_mask == 0, _IGNORED).to(model.device)
        loss: torch.Tensor = model(**inputs_for(tokenizer, questions).to(model.device), labels=labels).loss
        return loss

    def score() -> float:
        loss = sum(float(loss_of(batch)) * len(batch) for batch in chunks(held, size)) / len(held)
        log.info("T5's loss on held-out questions: %.3f", loss)
        return -loss

    log.info("Fine-tuning %s on %s questions.", settings.t5, f"{len(lessons):,}")
    epoch = -(-len(taught) // size)
    with seeded(seed):
        fit(
            model,
            loss_of,
            _batches(taught, size, np.random.default_rng(seed)),
            epoch * settings.t5_epochs,
            settings.t5_learning_rate,
            "Concepts",
            stopping=EarlyStopping(score, epoch, patience=1) if held else None,
        )
    model.save_pretrained(folder)
    shutil.copyfile(source / "tokenizer.json", folder / "tokenizer.json")


def _batches(lessons: list[Lesson], size: int, chance: np.random.Generator) -> Iterator[list[Lesson]]:
    """Endless, and each of like lengths, since padding costs as much as text."""
    while True:
        mixed = (lessons[place] for place in chance.permutation(len(lessons)))
        pools = chunks(mixed, size * _BATCHES_SORTED_TOGETHER)
        batches = [batch for pool in pools for batch in chunks(sorted(pool, key=_length), size)]
        yield from (batches[place] for place in chance.permutation(len(batches)))


def _length(lesson: Lesson) -> int:
    return len(lesson[0]) + len(lesson[1])

from dataclasses import replace

import pytest

from hoptrail.errors import HoptrailError
from hoptrail.grounding.candidates import Phrase
from hoptrail.grounding.grounder import Grounder, prepare
from hoptrail.grounding.t5 import ConceptWriter
from hoptrail.grounding.t5_training import prepare_t5, target_of


class Parsed:
    """Stands for the parser: a question's phrases are its last two words, and then the last alone."""

    def in_questions(self, texts):
        words = (text.rstrip("?").split() for text in texts)
        return [[Phrase(" ".join(each[-2:]), [0], 1.0), Phrase(each[-1], [1], 1.0)] for each in words]


@pytest.fixture(scope="module")
def small_t5(tmp_path_factory, examples):
    import torch
    import transformers
    from tokenizers import Tokenizer, models, pre_tokenizers, processors

    words = sorted({word for each in examples for word in each.question.rstrip("?").split()})
    tokens = ["<pad>", "</s>", "<unk>", ",", *words]
    tokenizer = Tokenizer(models.WordLevel({token: at for at, token in enumerate(tokens)}, "<unk>"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.post_processor = processors.TemplateProcessing(single="$A </s>", special_tokens=[("</s>", 1)])
    shape = {"d_model": 32, "d_kv": 8, "num_heads": 4, "d_ff": 32, "num_layers": 1, "dropout_rate": 0.0}
    config = transformers.T5Config(vocab_size=len(tokens), decoder_start_token_id=0, **shape)
    folder = tmp_path_factory.mktemp("t5")
    torch.manual_seed(0)
    transformers.T5ForConditionalGeneration(config).save_pretrained(folder)
    tokenizer.save(str(folder / "tokenizer.json"))
    return {"concepts": "t5", "t5": str(folder), "t5_learning_rate": 0.02, "t5_epochs": 8}


def test_a_target_begins_with_the_questions_concept_and_repeats_no_phrase(examples):
    [parsed] = Parsed().in_questions([examples[0].question])
    assert target_of("people", parsed) == ["people", "cut paper"]
    assert target_of("cutting paper", parsed) == ["cutting paper"]
    assert target_of("", parsed) == ["cut paper"]


def test_t5_learns_its_targets_and_is_tuned_once(examples, settings_with, small_t5, tmp_path):
    lessons = [replace(examples[0], concept="people"), examples[2]] * 50
    for name in ("first", "second"):
        prepare_t5(lessons, Parsed(), settings_with(**small_t5), 0, tmp_path / name)
    written = ConceptWriter(tmp_path / "first", 4).write([examples[0].question, examples[2].question])
    assert written == [["people", "cut paper"], ["own dogs"]]
    assert (tmp_path / "first/model.safetensors").samefile(tmp_path / "second/model.safetensors")


def test_t5_names_the_topic_and_the_parser_filters_it(
    with_parser, tools, examples, settings_with, small_t5, tmp_path
):
    lessons = [replace(examples[2], concept="dogs")] * 50
    settings = settings_with(**small_t5 | {"concepts": "auto"})
    prepare(tools, lessons, settings, 0, tmp_path)
    learnt, other = Grounder(tmp_path, tools, settings).candidates(
        [("Does a knife frighten dogs?", ["yes"]), ("Where is the knife?", ["drawer"])]
    )
    assert [phrase.text for phrase in learnt.question] == ["dogs", "own dogs"]
    # All that T5 writes is foreign to this question, so the parser's own phrases stand in.
    assert [phrase.text for phrase in other.question] == ["knife"]


def test_t5_cannot_be_chosen_after_training_without_it(with_parser, tools, examples, settings_with, tmp_path):
    prepare(tools, examples, settings_with(), 0, tmp_path)
    with pytest.raises(HoptrailError, match="trained without T5"):
        Grounder(tmp_path, tools, settings_with(concepts="t5")).concepts([("Who barks?", ["dog"])])


def test_a_folder_that_holds_no_t5_is_refused(examples, settings_with, tmp_path):
    with pytest.raises(HoptrailError, match="could not be loaded"):
        prepare_t5(examples, Parsed(), settings_with(t5=str(tmp_path)), 0, tmp_path / "tuned")

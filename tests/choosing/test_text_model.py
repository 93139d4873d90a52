import subprocess
import sys

import numpy as np
import pytest
from tokenizers import Tokenizer

from hoptrail import HoptrailError
from hoptrail.choosing.text_model import DEFAULT_TEXT_MODEL, TextModel, open_text_model, text_scores
from hoptrail.models.onnx_writer import LARGEST_WEIGHT


@pytest.mark.parametrize("prompt", ["A", "Question: what cuts? A. saw B. jam Answer:", "far a part 09 " * 20])
def test_the_export_agrees_with_transformers(tiny_t5, prompt):
    import torch

    folder, model = tiny_t5
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    with torch.no_grad():
        logits = model(
            torch.tensor([tokenizer.encode(prompt).ids]), decoder_input_ids=torch.tensor([[0]])
        ).logits
    expected = logits[0, 0, [tokenizer.token_to_id(letter) for letter in "ABCDEFGH"]].numpy()
    assert np.abs(open_text_model(str(folder)).logits(prompt) - expected).max() < 0.1 * expected.std()


def test_no_pair_of_products_overflows_16_bits(tiny_t5):
    import onnx

    from hoptrail.cache import cache_folder

    open_text_model(str(tiny_t5[0]))
    tensors = onnx.load(next(cache_folder("text-models").glob("*/model.onnx"))).graph.initializer
    levels = [onnx.numpy_helper.to_array(each) for each in tensors if each.data_type == onnx.TensorProto.INT8]
    assert max(int(np.abs(each).max()) for each in levels) == LARGEST_WEIGHT
    assert 2 * 255 * LARGEST_WEIGHT < 2**15


def test_a_result_does_not_depend_on_its_batch(make_kb, tiny_t5, monkeypatch):
    monkeypatch.setenv("HOPTRAIL_TEXT_MODEL", str(tiny_t5[0]))
    kb = make_kb([("saw", "cuts", "wood")])
    pairs = [("what is sweet?", ["jam", "ash"]), ("which is a long word?", [f"w{n}" for n in range(20)])]
    together = list(kb.choose_each(pairs))
    assert together == [kb.choose(*pair) for pair in pairs[::-1]][::-1]
    assert [result.basis for result in together] == ["text", "text"]


@pytest.mark.parametrize("count", [2, 8, 9, 64])
def test_any_number_of_choices_is_ranked(tiny_t5, monkeypatch, count):
    def by_size(_, prompt):
        return np.array([int(word) / 10 for word in prompt.split() if word.isdigit()])

    monkeypatch.setattr(TextModel, "logits", by_size)
    sizes = np.random.default_rng(0).permutation(count)
    assert text_scores(str(tiny_t5[0]), "which", list(map(str, sizes))) == pytest.approx(sizes / 10)


def test_what_it_cannot_read_gets_no_score(tiny_t5, monkeypatch):
    assert not text_scores(str(tiny_t5[0]), "who is it?", ["张三", "李四"]).any()
    monkeypatch.setattr("hoptrail.choosing.text_model.open_text_model", None)
    assert not text_scores(DEFAULT_TEXT_MODEL, "谁是Falcon的经理？", ["Ada", "Bram"]).any()


def test_a_model_of_another_kind_is_refused(tmp_path):
    (tmp_path / "config.json").write_text('{"model_type": "bert"}')
    with pytest.raises(HoptrailError, match="flan-t5's kind"):
        text_scores(str(tmp_path), "which?", ["a", "b"])


def test_neither_export_nor_choosing_imports_torch(tiny_t5, tmp_path, monkeypatch):
    monkeypatch.setenv("HOPTRAIL_CACHE", str(tmp_path))
    code = (
        "import sys, hoptrail.choosing.chooser; from hoptrail.choosing.text_model import text_scores;"
        "assert text_scores(sys.argv[1], 'which?', 'ab').any() and 'torch' not in sys.modules"
    )
    assert subprocess.run([sys.executable, "-c", code, tiny_t5[0]]).returncode == 0

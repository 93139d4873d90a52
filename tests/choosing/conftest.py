"""No test here downloads a text model: there is none, or a tiny random one."""

import string

import pytest

import hoptrail


@pytest.fixture(autouse=True)
def no_text_model(monkeypatch):
    monkeypatch.setenv("HOPTRAIL_TEXT_MODEL", "none")


@pytest.fixture
def make_kb(tmp_path_factory):
    """An untrained KB of facts, and of sentences if there are any."""

    def make(facts, sentences=()):
        folder = tmp_path_factory.mktemp("choosing")
        (folder / "facts.tsv").write_text("".join("\t".join(fact) + "\n" for fact in facts), "utf-8")
        (folder / "book.txt").write_text("\n".join(sentences), "utf-8")
        books = [folder / "book.txt"] * bool(sentences)
        return hoptrail.build(folder / "facts.tsv", folder / "kb", sentences=books, train=False)

    return make


@pytest.fixture
def opinion(monkeypatch):
    """Puts a function of the choices and the context in the text model's place."""

    def hold(logits):
        import numpy as np

        monkeypatch.setattr(
            "hoptrail.choosing.scoring.text_scores",
            lambda name, question, choices, context: np.array(
                [logits(each, context) for each in choices], float
            ),
        )

    return hold


@pytest.fixture(scope="session")
def tiny_t5(tmp_path_factory):
    """Its folder, and the same model in torch."""
    import torch
    import transformers
    from tokenizers import Tokenizer, models, pre_tokenizers, processors

    tokens = ["<pad>", "</s>", "<unk>", *string.ascii_letters, *string.digits, *".?:"]
    tokenizer = Tokenizer(models.BPE({token: at for at, token in enumerate(tokens)}, [], unk_token="<unk>"))
    tokenizer.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    tokenizer.post_processor = processors.TemplateProcessing(single="$A </s>", special_tokens=[("</s>", 1)])
    torch.manual_seed(0)
    shape = {"d_model": 64, "d_kv": 64, "num_heads": 2, "d_ff": 96, "num_layers": 2}
    config = transformers.T5Config(
        vocab_size=len(tokens), feed_forward_proj="gated-gelu", decoder_start_token_id=0, **shape
    )
    model = transformers.T5ForConditionalGeneration(config).eval()
    with torch.no_grad():
        for name, weights in model.named_parameters():
            if "relative_attention_bias" in name or "layer_norm" in name:  # these start too plain to test
                weights.copy_(
                    torch.randn_like(weights) * 2 if "bias" in name else 0.5 + torch.rand_like(weights)
                )
    folder = tmp_path_factory.mktemp("t5")
    model.save_pretrained(folder)
    tokenizer.save(str(folder / "tokenizer.json"))
    return folder, model

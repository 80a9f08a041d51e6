import pytest
import torch

import wikilm
from tests.cli.test_commands import call
from tests.inference.models import model_with
from tests.model.toys import ORIGIN
from wikilm.model.store import save_model

TEXTS = ["The river is xqzzy, the river’s café.", "the sea"]


@pytest.fixture(params=["counts", "bytes", "word pieces"])
def exported(request, tmp_path, monkeypatch):
    """Our model, and the model and tokenizer that transformers opens from its export."""
    transformers = pytest.importorskip("transformers")
    monkeypatch.setattr(
        "transformers.dynamic_module_utils.HF_MODULES_CACHE", str(tmp_path.parent / "modules")
    )
    save_model(model_with(request.param), tmp_path / "model", ORIGIN)
    call("export", tmp_path / "out", "--format", "transformers", "--model", tmp_path / "model")
    classes = transformers.AutoModelForCausalLM, transformers.AutoTokenizer
    opened = (each.from_pretrained(tmp_path / "out", trust_remote_code=True) for each in classes)
    return wikilm.load(tmp_path / "model"), *opened


@pytest.mark.slow
def test_transformers_gives_our_log_probabilities_and_generates(exported):
    ours, model, tokenizer = exported
    for side in ("left", "right"):
        texts = [tokenizer.bos_token + text for text in TEXTS]
        batch = tokenizer(texts, padding=True, padding_side=side, return_tensors="pt")
        logits = model(**batch).logits
        for text, ids, mask, row in zip(
            TEXTS, batch.input_ids, batch.attention_mask > 0, logits, strict=True
        ):
            losses = torch.nn.functional.cross_entropy(row[mask][:-1], ids[mask][1:], reduction="none")
            is_token = ids[mask][1:] < len(ours.vocabulary)  # the others spell the token before them
            summed = torch.zeros(int(is_token.sum())).index_add(0, is_token.cumsum(0) - 1, losses)
            assert summed.tolist() == pytest.approx([token.loss for token in ours.explain(text)], abs=1e-3)

    prompt = tokenizer("The river", return_tensors="pt")
    token = model.generate(**prompt, max_new_tokens=3, do_sample=False, use_cache=True)[
        0, prompt.input_ids.shape[1]
    ]
    assert ours.vocabulary.text_of(int(token)) == ours.next_words("The river")[0][0]
    assert tokenizer.decode(tokenizer("the xqzzy is hot").input_ids) == "the xqzzy is hot"

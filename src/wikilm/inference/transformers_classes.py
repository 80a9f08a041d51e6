"""A stored model and its vocabulary as classes of the transformers library. An exported folder names them.

An unknown word is its token, then a token for each of its bytes and one for its end. So it pays for its
spelling in other tools as it does here.
"""

from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
import torch
from transformers import GenerationMixin, PretrainedConfig, PreTrainedModel, PreTrainedTokenizer
from transformers.modeling_outputs import CausalLMOutput

from wikilm.corpus.words.vocabulary import Vocabulary
from wikilm.inference.batching import distributions, starts_of
from wikilm.inference.items import encode_item, paragraph_start, spelling_model
from wikilm.inference.transformers_export import STORED, byte_tokens
from wikilm.model.spelling import EDGE
from wikilm.model.store import VOCABULARY, read_model

IMPOSSIBLE = -1e4  # a logit; tools would make NaN of an infinite one


class Config(PretrainedConfig):
    model_type = "wikilm"


class Tokenizer(PreTrainedTokenizer):
    model_input_names = ["input_ids", "attention_mask"]  # noqa: RUF012

    def __init__(self, **options: Any) -> None:
        self.vocabulary = Vocabulary.load(Path(options["name_or_path"], STORED, VOCABULARY))
        self._tokens = self.vocabulary.tokens + byte_tokens(self.vocabulary)
        self._ids = {token: number for number, token in enumerate(self._tokens)}
        super().__init__(**options)

    @property
    def vocab_size(self) -> int:
        return len(self._tokens)

    def get_vocab(self) -> dict[str, int]:
        return dict(self._ids)

    def _convert_token_to_id(self, token: str) -> int | None:
        return self._ids.get(token, self.vocabulary.unknown_id)

    def _convert_id_to_token(self, index: int) -> str:
        return self._tokens[index]

    def _tokenize(self, text: str, **options: Any) -> list[str]:
        item, ids = encode_item(self.vocabulary, text), []
        for index, token in enumerate(item.ids or self.vocabulary.ids_of(text)):
            spelt = item.unknown[index].encode() + EDGE if index in item.unknown else b""
            ids += [token, *(len(self.vocabulary) + byte for byte in spelt)]
        return [self._tokens[token] for token in ids]

    def convert_tokens_to_string(self, tokens: list[str]) -> str:
        vocabulary, pieces = self.vocabulary, [""]
        detokenizer, unknown = vocabulary.detokenizer(), vocabulary.text_of(vocabulary.unknown_id or 0)
        for are_bytes, run in groupby(map(self._ids.__getitem__, tokens), lambda n: n >= len(vocabulary)):
            if are_bytes:
                word = bytes(n - len(vocabulary) for n in run).decode(errors="ignore")
                pieces[-1] = pieces[-1].removesuffix(unknown) + word
            else:
                pieces += map(detokenizer.add, run)
        return "".join(pieces)


class CausalLM(PreTrainedModel, GenerationMixin):
    """The logits are the stored model's log probabilities. They carry no gradient, and there is no cache."""

    config_class = Config

    def __init__(self, config: Config) -> None:
        super().__init__(config)
        self.stored = read_model(Path(str(config.name_or_path), STORED))
        self.network = self.stored.network  # so that `to` moves it

    @classmethod
    def from_pretrained(cls, name: str | Path, *arguments: Any, **options: Any) -> "CausalLM":
        config = options.get("config") or Config.from_pretrained(name)
        config.name_or_path = name
        return cls(config).eval()

    def generate(self, *arguments: Any, **options: Any) -> Any:
        return super().generate(*arguments, **options | {"use_cache": False})

    def forward(
        self,
        input_ids: torch.Tensor,
        attention_mask: torch.Tensor | None = None,
        labels: torch.Tensor | None = None,
        logits_to_keep: int = 0,
        **options: Any,
    ) -> CausalLMOutput:
        """Each row starts a paragraph, whether or not its first token is the one that begins a text."""
        vocabulary, ids = self.stored.vocabulary, input_ids.cpu().numpy()
        present = np.ones(ids.shape, bool) if attention_mask is None else attention_mask.cpu().numpy() > 0
        is_bos = (ids == vocabulary.end_id) & (present.cumsum(axis=1) == 1)
        is_read = present & ~is_bos & (ids < len(vocabulary))
        context = paragraph_start(vocabulary)
        sequences = [[*context, *row[mask]] for row, mask in zip(ids, is_read, strict=True)]
        positions = starts_of(sequences)[:-1, None] + len(context) - 1 + is_read.cumsum(axis=1)
        positions = positions[:, -logits_to_keep:]
        distinct, rows = np.unique(positions, return_inverse=True)
        found = distributions(self.stored, sequences, np.isin(range(starts_of(sequences)[-1]), distinct))

        logits = torch.full((*positions.shape, self.config.vocab_size), IMPOSSIBLE)
        logits[..., : len(vocabulary)] = found[rows.reshape(positions.shape)].clamp_(min=IMPOSSIBLE)
        for lane, time, letters in _unfinished_words(vocabulary, np.where(present, ids, vocabulary.end_id)):
            if (column := time - ids.shape[1] + logits.shape[1]) >= 0:
                logits[lane, column] = IMPOSSIBLE
                logits[lane, column, len(vocabulary) :] = torch.tensor(
                    spelling_model(vocabulary).following(letters)
                )
        logits = logits.to(input_ids.device)
        loss = None if labels is None else torch.nn.functional.cross_entropy(logits[:, :-1].mT, labels[:, 1:])
        return CausalLMOutput(loss=loss, logits=logits)


def _unfinished_words(vocabulary: Vocabulary, ids: np.ndarray) -> list[tuple[int, int, bytes]]:
    """The lane and time of each token after which an unknown word goes on, and its last bytes."""
    found, letters = [], b""
    for (lane, time), token in np.ndenumerate(ids):
        if token == vocabulary.unknown_id:
            letters = b""
        elif 0 <= (byte := token - len(vocabulary)) != ord(EDGE):
            letters = letters[-1:] + bytes([byte])
        else:
            continue
        found.append((lane, time, letters))
    return found

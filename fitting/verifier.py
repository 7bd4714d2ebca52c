"""Fine-tunes the verifier, and fits the weights that blend it with the trees. It needs torch."""

import random
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from huggingface_hub import hf_hub_download
from onnxruntime.quantization import QuantType, quantize_dynamic
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from fitting.contests import Contest, written_contests
from fitting.learning import Group, fit_linear
from fitting.stages import Trial
from generation.fitted.models import FOLDER, Linear
from generation.fitted.verifier import MAX_TOKENS, NETWORK, VOCABULARY, Verifier

BASE = "cross-encoder/ms-marco-MiniLM-L6-v2"
BLEND_FOLD = 2  # it is learnt last, after the blend has been fitted on it
LEARNING_RATES = (1.2e-4, 1e-4, 7e-5)  # an epoch each
LAST_LEARNING_RATE = 4e-5
REHEARSED = 0.15  # of the other folds, beside the last one
WARM_UP_STEPS = 30
BATCH = 10
CALMER = 0.3  # the base model's scores are far too sure
SURE, FAIRLY_SURE = 0.9, 0.8  # the trees, of the right outcome


@dataclass(frozen=True)
class _Drawn:
    asked: str
    shown: list[str]  # the right one first, if there is one
    has_right: bool


def fit_verifier(contests: Sequence[Contest], trials: Sequence[Trial]) -> Linear:
    """Writes the network into generation/fitted."""
    learner = Learner()
    known = [*(each for each in contests if each.fold != BLEND_FOLD), *written_contests()]
    for rate in LEARNING_RATES:
        learner.learn(known, rate)
    blend = fit_blend(learner, [t for t in trials if t.case.example.fold == BLEND_FOLD])
    rehearsed = learner.chance.sample(known, round(REHEARSED * len(known)))
    learner.learn([*(c for c in contests if c.fold == BLEND_FOLD), *rehearsed], LAST_LEARNING_RATE)
    learner.save(FOLDER)
    return blend


def fit_blend(learner: "Learner", trials: Sequence[Trial]) -> Linear:
    with tempfile.TemporaryDirectory() as folder:
        learner.save(Path(folder))
        verifier = Verifier(Path(folder))
    groups = [
        Group([each.features(verifier) for each in trial.proposals], trial.verdicts, BLEND_FOLD)
        for trial in trials
    ]
    return fit_linear(groups)


class Learner(torch.nn.Module):  # type: ignore[misc]  # torch is too large to type-check
    def __init__(self) -> None:
        super().__init__()
        torch.manual_seed(0)
        self.chance = random.Random(0)
        self.tokenizer: Any = AutoTokenizer.from_pretrained(BASE)
        self.network: Any = AutoModelForSequenceClassification.from_pretrained(
            BASE, hidden_dropout_prob=0.0, attention_probs_dropout_prob=0.0
        )
        self.network.bert.embeddings.requires_grad_(False)
        for weights in self.network.classifier.parameters():
            weights.data *= CALMER

    def forward(self, ids: torch.Tensor, sides: torch.Tensor, mask: Any = None) -> Any:
        return self.network(input_ids=ids, token_type_ids=sides, attention_mask=mask).logits[:, 0]

    def learn(self, contests: Sequence[Contest], rate: float) -> None:
        drawn = sorted(self._drawn(contests), key=self._length)
        batches = [drawn[at : at + BATCH] for at in range(0, len(drawn), BATCH)]
        self.chance.shuffle(batches)
        optimiser = torch.optim.AdamW([p for p in self.parameters() if p.requires_grad], fused=True)
        for step, batch in enumerate(batches):
            optimiser.param_groups[0]["lr"] = rate * min(
                (step + 1) / WARM_UP_STEPS, 1 - step / len(batches)
            )
            self._loss(batch).backward()
            torch.nn.utils.clip_grad_norm_(self.parameters(), 1.0)
            optimiser.step()
            optimiser.zero_grad()

    def save(self, folder: Path) -> None:
        ids = torch.tensor([self.tokenizer("a", "b").input_ids])
        exact, names = folder / "exact.onnx", ["ids", "sides"]
        lengths = {name: {1: "tokens"} for name in names}
        torch.onnx.export(
            self.eval(),
            (ids, ids * 0),
            exact,
            input_names=names,
            dynamic_axes=lengths,
            dynamo=False,
        )
        # With the full range, sums overflow on processors that lack VNNI.
        quantize_dynamic(
            exact,
            folder / NETWORK,
            per_channel=True,
            reduce_range=True,
            weight_type=QuantType.QInt8,
        )
        exact.unlink()
        shutil.copyfile(hf_hub_download(BASE, "vocab.txt"), folder / VOCABULARY)

    def _drawn(self, contests: Sequence[Contest]) -> Iterator[_Drawn]:
        """Mostly what the trees find hard, since the verifier only ever sees their best."""
        for each in contests:
            ease = sum(each.right.values()) if each.right else 1 - sum(each.wrong.values())
            if self.chance.random() > each.weight * (0.5 if ease > SURE else 1):
                continue
            right, wrong = (
                sorted(side, key=lambda text: -(side[text] + 1e-3) * self.chance.expovariate(1))
                for side in (each.right, each.wrong)
            )
            if shown := right[:1] + wrong[: 2 if ease > FAIRLY_SURE or not right else 3]:
                yield _Drawn(each.asked, shown, bool(right))

    def _length(self, drawn: _Drawn) -> int:
        return len(self.tokenizer(drawn.asked, max(drawn.shown, key=len)).input_ids)

    def _loss(self, batch: Sequence[_Drawn]) -> Any:
        pairs = [(each.asked, text) for each in batch for text in each.shown]
        tokens = self.tokenizer(
            pairs, truncation=True, max_length=MAX_TOKENS, padding=True, return_tensors="pt"
        )
        with torch.autocast("cpu", torch.bfloat16):
            scores = self(tokens.input_ids, tokens.token_type_ids, tokens.attention_mask).float()
        losses = []
        for own, each in zip(scores.split([len(each.shown) for each in batch]), batch, strict=True):
            with_none = torch.cat([own, own.new_zeros(1)])
            losses.append(-with_none.log_softmax(0)[0 if each.has_right else -1])
        return torch.stack(losses).mean()

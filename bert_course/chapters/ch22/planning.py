"""Choose a published model that suits the language, the amount of data and the time allowed."""

import math
import random
import time
from collections.abc import Sequence
from operator import itemgetter
from statistics import mean
from typing import Any, NamedTuple

import torch

from bert_course.chapters.ch22.jobs import Answer, Job, Tag
from bert_course.chapters.ch22.language import guess_language
from bert_course.chapters.ch22.own_work import unknown_rate
from bert_course.recipes.plans.rows import (
    BERT_TINY,
    CASED_BERT,
    CHINESE_BERT,
    CROSS_ENCODER,
    DISTILBERT,
    DISTILBERT_SQUAD,
    MULTILINGUAL,
    SENTENCE_ENCODER,
)
from bert_course.recipes.sizes import current_size
from helpers.models import BertConfig, BertFamily
from helpers.models.bert import bert_block
from helpers.models.checkpoints import Checkpoint
from helpers.subwords import WordPiece
from helpers.tasks.early_stopping import LOOKS
from helpers.tasks.fitting import BATCH_SIZE, choose_settings, rare_repeats
from helpers.training import new_state

SAMPLED = 300  # items, from which the language and the length are judged
MOST_UNKNOWN = 5  # per cent of pieces
OVERHEAD = 1.3  # padding, the embeddings and the head
ENOUGH_EXAMPLES = 2000  # to see, for a model to be preferred to the next smaller one
ENOUGH_STEPS, SMALLEST_BATCH = 125, 4  # a short run takes smaller batches, to make more steps
FEWEST_KEPT = 100
HURRIED_TAGGER = 3  # times the encoder's usual rate


class Plan(NamedTuple):
    start: str
    train: Sequence[Any]  # all the training items, or as many as there is time for
    settings: dict[str, Any]  # arguments of `fit`
    minutes: float
    reasons: list[str]

    def __str__(self) -> str:
        estimate = f"Training should take about {math.ceil(self.minutes)} min."
        return "\n".join([f"Starting from {self.start}.", *self.reasons, estimate])


def make_plan(
    job: Job, train: Sequence[Any], dev: Sequence[Any], minutes: float, start: str = ""
) -> Plan:
    """The best candidate that sees enough examples in the time, or else the quickest."""
    if not isinstance(minutes, int | float) or not minutes > 0:
        raise ValueError(f"MINUTES must be a number above 0, not {minutes!r}.")
    shuffled = random.Random(0).sample(train, len(train))
    texts = [" ".join(job.texts(one)) for one in shuffled[:SAMPLED]]
    are_pairs = bool(getattr(train[0], "pair", None))
    candidates, why = ([start], "You named it.") if start else _candidates(job, texts, are_pairs)
    reasons, informative = [why], len(job.informative(train))
    repeats = rare_repeats(informative, len(train))
    # A short run repeats nothing, so it takes more examples to meet a rare label as often.
    enough = min(2 * len(train), ENOUGH_EXAMPLES) * repeats
    for name in candidates:
        tokenizer = WordPiece.from_pretrained(name)
        config = Checkpoint(name, BertFamily.layouts).config
        each = _minutes_an_example(job, shuffled, tokenizer, config)
        epochs = choose_settings(config, informative, repeats=repeats)["epochs"]
        sights = epochs * (len(train) + informative * (repeats - 1))
        in_full = (sights + LOOKS * len(dev) / 3) * each  # scoring costs a third of training
        if min(in_full, enough * each) <= minutes or name == candidates[-1]:
            break
        reasons.append(f"{name} should be better, but needs about {in_full:.0f} min.")
    if (unknown := unknown_rate(tokenizer, texts)) > MOST_UNKNOWN:
        reasons.append(f"It cannot read {unknown:.0f}% of the text. Set START to a BERT that can.")
    if in_full <= minutes:
        return Plan(name, train, {"dev": dev}, in_full, reasons)

    reasons.append(f"In full, {name} needs about {in_full:.0f} min.")
    if (excerpts := job.excerpts(shuffled)) != shuffled:
        each = _minutes_an_example(job, excerpts, tokenizer, config)
        reasons.append("Long passages are cut down to the part around the answer.")
    if repeats > 1 and len(train) * each > minutes:
        excerpts = _rare_first(job, excerpts)
    plan = _short_run(name, excerpts, epochs * repeats, each, minutes, reasons)
    return _hurried(plan, config) if isinstance(job, Tag) else plan


def _rare_first(job: Job, items: Sequence[Any]) -> list[Any]:
    """One item in four has a rare label while they last, so that a cut at the end spares them."""
    rare = job.informative(items)
    rare_ids = set(map(id, rare))
    common = [one for one in items if id(one) not in rare_ids]
    places = [(3 * i, one) for i, one in enumerate(rare)] + list(enumerate(common))
    return [one for _, one in sorted(places, key=itemgetter(0))]


def _short_run(
    start: str, items: Sequence[Any], most_epochs: int, each: float, minutes: float, why: list[str]
) -> Plan:
    """It has no time to overfit, so none of its time goes on watching the validation set."""
    kept = items[: max(int(minutes / each), FEWEST_KEPT)]
    epochs = min(max(int(minutes / each / len(kept)), 1), most_epochs)
    batch_size = min(max(epochs * len(kept) // ENOUGH_STEPS, SMALLEST_BATCH), BATCH_SIZE)
    estimate = epochs * len(kept) * each
    share = f"{len(kept):,} of the {len(items):,}" if len(kept) < len(items) else "all the"
    why = [*why, f"For time, it gets {epochs} epoch(s) on {share} examples, and no early stopping."]
    if estimate > minutes:
        why.append("That is the shortest run worth making, and it takes longer than MINUTES.")
    return Plan(start, kept, {"epochs": epochs, "batch_size": batch_size}, estimate, why)


def _hurried(plan: Plan, config: BertConfig) -> Plan:
    """A tagger learns from every word of a batch, so it stays steady where a classifier may not."""
    if plan.settings["batch_size"] < BATCH_SIZE:
        return plan
    usual = choose_settings(config, len(plan.train))
    rate = HURRIED_TAGGER * usual["learning_rate"]
    return plan._replace(
        settings=plan.settings | {"learning_rate": rate, "head_rate": usual["head_rate"]},
        reasons=[*plan.reasons, f"To make up for that, the encoder's rate rises to {rate:.2g}."],
    )


def _candidates(job: Job, texts: Sequence[str], are_pairs: bool) -> tuple[list[str], str]:
    """From the best and slowest to the quickest."""
    if current_size().name == "smoke":
        return [BERT_TINY], "The smoke size downloads nothing larger."
    language = guess_language(texts)
    if language == "Chinese":
        return [CHINESE_BERT], "The text is Chinese, which English models cannot read."
    if language != "English":
        return [MULTILINGUAL], "The text does not look English, and this model knows 104 languages."
    if isinstance(job, Answer):
        # No quicker one follows: after 500 questions, BERT-Tiny is still behind the baseline.
        return [DISTILBERT_SQUAD], "A model that can already answer needs few questions."
    if are_pairs:
        return [CROSS_ENCODER, BERT_TINY], "A model that already compares texts needs few pairs."
    smaller = [DISTILBERT, SENTENCE_ENCODER, BERT_TINY]
    if isinstance(job, Tag) and any(text != text.lower() for text in texts):
        return [CASED_BERT, *smaller], "Capitals help a tagger, so a cased model comes first."
    return smaller, "It is the largest English model on our list that fits the time."


def _minutes_an_example(
    job: Job, items: Sequence[Any], tokenizer: WordPiece, config: BertConfig
) -> float:
    lengths = [len(tokenizer.encode(" ".join(job.texts(one)))) for one in items[:SAMPLED]]
    at_once = mean(min(length, config.max_length) for length in lengths)
    read = mean(lengths) if isinstance(job, Answer | Tag) else at_once  # they cut nothing off
    return OVERHEAD * read * _minutes_a_token(config, round(at_once))


def _minutes_a_token(config: BertConfig, length: int) -> float:
    """Time one block on this machine, since the others cost the same."""
    device = current_size().device
    with torch.random.fork_rng():
        block = bert_block(config).to(device)
        x = torch.randn(BATCH_SIZE, length, config.width, device=device, requires_grad=True)
        optimizer, seconds = new_state(block).optimizer, []
        for _ in range(3):
            started = time.perf_counter()
            block(x)[0].sum().backward()
            optimizer.step()
            torch.nn.utils.clip_grad_norm_(block.parameters(), 1.0).item()  # waits for a GPU
            seconds.append(time.perf_counter() - started)
    return min(seconds) * config.layers / 60 / (BATCH_SIZE * length)

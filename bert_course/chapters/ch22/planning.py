"""Choose a published model that suits the language, the amount of data and the time allowed."""

import math
import random
import time
from collections.abc import Sequence
from statistics import mean
from typing import Any, NamedTuple

import torch

from bert_course.chapters.ch22.jobs import Answer, Job, Regress, Tag
from bert_course.chapters.ch22.own_work import unknown_rate
from bert_course.recipes.plans.rows import (
    BERT_TINY,
    CHINESE_BERT,
    CROSS_ENCODER,
    DISTILBERT,
    DISTILBERT_SQUAD,
    SENTENCE_ENCODER,
)
from bert_course.recipes.sizes import current_size
from helpers.models import BertConfig, BertFamily
from helpers.models.bert import bert_block
from helpers.models.checkpoints import Checkpoint
from helpers.subwords import WordPiece
from helpers.tasks.character_scores import is_chinese
from helpers.tasks.early_stopping import LOOKS
from helpers.tasks.fitting import BATCH_SIZE, choose_settings, rare_repeats
from helpers.training import new_state

CASED_BERT = "google-bert/bert-base-cased"
MOST_UNKNOWN = 5  # per cent of pieces
MOST_PIECES_A_WORD = 1.8  # English needs about 1.3
OVERHEAD = 1.3  # padding, the embeddings and the head
ENOUGH_FOR_ONE_EPOCH = 2000  # examples


class Plan(NamedTuple):
    start: str
    epochs: int | None  # None leaves the choice to `fit`
    minutes: float
    reasons: list[str]

    def __str__(self) -> str:
        estimate = f"Training should take about {math.ceil(self.minutes)} min."
        return "\n".join([f"Starting from {self.start}.", *self.reasons, estimate])


def make_plan(
    job: Job, train: Sequence[Any], dev: Sequence[Any], minutes: float, start: str = ""
) -> Plan:
    """The best candidate that gets enough epochs in the time, or else the quickest."""
    if not isinstance(minutes, int | float) or not minutes > 0:
        raise ValueError(f"MINUTES must be a number above 0, not {minutes!r}.")
    texts = [
        " ".join(job.texts(one)) for one in random.Random(0).sample(train, min(len(train), 300))
    ]
    are_pairs = bool(getattr(train[0], "pair", None))
    candidates, why = ([start], "You named it.") if start else _candidates(job, texts, are_pairs)
    reasons = [why]
    for name in candidates:
        tokenizer, config = (
            WordPiece.from_pretrained(name),
            Checkpoint(name, BertFamily.layouts).config,
        )
        length = min(mean(len(tokenizer.encode(text)) for text in texts), config.max_length)
        each = OVERHEAD * _minutes_a_step(config, round(length)) / BATCH_SIZE  # for one example
        checks, informative = LOOKS * len(dev) * each / 3, job.informative(train)
        repeats = 1 if isinstance(job, Regress) else rare_repeats(informative, len(train))
        epochs = choose_settings(config, informative, repeats=repeats)["epochs"]
        in_full = checks + epochs * (len(train) + informative * (repeats - 1)) * each
        fitting = min(int((minutes - checks) / (len(train) * each)), epochs * repeats)
        fewest = 1 if len(train) >= ENOUGH_FOR_ONE_EPOCH else 2
        if repeats > 1:  # a run that is cut short repeats nothing, and learns a rare label late
            fewest = max(choose_settings(config, informative)["epochs"] // 2, 2)
        if in_full <= minutes or fitting >= fewest or name == candidates[-1]:
            break
        reasons.append(f"{name} should be better, but needs about {in_full:.0f} min.")
    if unreadable := _unreadable(tokenizer, texts):
        reasons.append(f"{unreadable} Set START to a BERT for your language.")
    if in_full <= minutes:
        return Plan(name, None, in_full, reasons)
    if fitting < 1:
        fitting = 1
        reasons.append("Even one epoch takes longer than MINUTES. Fewer examples would be quicker.")
    reasons.append(f"For time, it gets {fitting} epoch(s). In full it needs {in_full:.0f} min.")
    return Plan(name, fitting, checks + fitting * len(train) * each, reasons)


def _candidates(job: Job, texts: Sequence[str], are_pairs: bool) -> tuple[list[str], str]:
    """From the best and slowest to the quickest."""
    if current_size().name == "smoke":
        return [BERT_TINY], "The smoke size downloads nothing larger."
    if is_chinese(" ".join(texts)):
        return [CHINESE_BERT], "The text is Chinese, which English models cannot read."
    if isinstance(job, Answer):
        # No quicker one follows: after 500 questions, BERT-Tiny is still behind the baseline.
        return [DISTILBERT_SQUAD], "A model that can already answer needs few questions."
    if are_pairs:
        return [CROSS_ENCODER, BERT_TINY], "A model that already compares texts needs few pairs."
    smaller = [DISTILBERT, SENTENCE_ENCODER, BERT_TINY]
    if isinstance(job, Tag) and any(text != text.lower() for text in texts):
        return [CASED_BERT, *smaller], "Capitals help a tagger, so a cased model comes first."
    return smaller, "It is the largest English model on our list that fits the time."


def _unreadable(tokenizer: WordPiece, texts: Sequence[str]) -> str:
    if (unknown := unknown_rate(tokenizer, texts)) > MOST_UNKNOWN:
        return f"It cannot read {unknown:.0f}% of the text."
    words = [word for text in texts for word in text.split() if word.isalpha()]
    pieces = len(tokenizer.piece_ids(" ".join(words))) / max(len(words), 1)
    if pieces > MOST_PIECES_A_WORD and not is_chinese(" ".join(texts)):
        return f"It cuts a word into {pieces:.1f} pieces, so the text is probably not English."
    return ""


def _minutes_a_step(config: BertConfig, length: int) -> float:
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
    return min(seconds) * config.layers / 60

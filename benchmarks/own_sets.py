"""The course's labelled sets, each cut into the three parts that chapter 22 would have."""

import random
from collections.abc import Callable
from operator import attrgetter
from typing import Any

from bert_course import datasets
from bert_course.chapters.ch22.jobs import JOBS, Job
from bert_course.chapters.ch22.splits import split_by_group
from bert_course.datasets.chinese import distinct
from helpers.data import read_examples
from helpers.data.examples import Example

WATCHED = 200  # the most validation items that the chapter looks at
SCORED, SCORED_QUESTIONS = 500, 200
Pools = tuple[list, list]  # items to learn from, and items to score on


def _own_split(load: Callable[[], Any], scored: str) -> Callable[[], Pools]:
    return lambda: attrgetter("train", scored)(load())


def _our_split(items: list, task: str) -> Pools:
    train, more, test = split_by_group(items, JOBS[task].group)
    return train + more, test


def _sentences() -> Pools:
    data = datasets.load_sentiment()
    return data.sample(5500), data.dev


def _hotels() -> Pools:
    reviews = read_examples(datasets.data_file("chnsenticorp/ChnSentiCorp_htl_all.csv"))
    return _our_split(distinct(reviews), "classify")


def _word_senses() -> Pools:
    data = datasets.load_wic()
    train, dev = ([Example(*map(str, pair)) for pair in part] for part in (data.train, data.dev))
    return train, dev


SETS: dict[str, tuple[str, Callable[[], Pools]]] = {
    "sst2": ("classify", _sentences),
    "waimai": ("classify", _own_split(datasets.load_chinese_text, "test")),
    "hotels": ("classify", _hotels),
    "conll": ("tag", _own_split(datasets.load_entities, "dev")),
    "speech": ("tag", _own_split(datasets.load_parts_of_speech, "dev")),
    "mrpc": ("classify", _own_split(datasets.load_mrpc, "test")),
    "sick": ("classify", _own_split(datasets.load_sick, "test")),
    "rte": ("classify", _own_split(datasets.load_rte, "test")),
    "mnli": ("classify", _own_split(datasets.load_mnli, "test")),
    "wic": ("classify", _word_senses),
    "stsb": ("regress", _own_split(datasets.load_stsb, "test")),
    "squad": ("answer", _own_split(datasets.load_questions, "held_out")),
    "cmrc": ("answer", lambda: _our_split(datasets.load_chinese_questions().questions, "answer")),
}
NAMES = [*SETS, "sst2-rare", "waimai-rare", "conll-rare", "sick-rare"]


def thinned(items: list, task: str) -> list:
    """One item in ten holds an entity, or the label that is first in the alphabet."""
    if task == "tag":
        are_wanted = [set(one.tags) != {"O"} for one in items]
    else:
        label = min(one.label for one in items)
        are_wanted = [one.label == label for one in items]
    others = [one for one, is_wanted in zip(items, are_wanted) if not is_wanted]
    wanted = [one for one, is_wanted in zip(items, are_wanted) if is_wanted]
    return others + wanted[: len(others) // 9]


def parts(name: str, examples: int) -> tuple[Job, list, list, list]:
    """The job, and its training, validation and test items."""
    task, load = SETS[name.removesuffix("-rare")]
    pools = [thinned(pool, task) if name.endswith("-rare") else pool for pool in load()]
    pool, test = (random.Random(0).sample(pool, len(pool)) for pool in pools)
    train, validation = pool[WATCHED : WATCHED + examples], pool[: min(examples // 5, WATCHED)]
    scored = SCORED_QUESTIONS if task == "answer" else SCORED
    return JOBS[task].measured_on(train), train, validation, test[:scored]

"""Chapter 22's defaults against its best cheap baseline, on the course's labelled sets.

    python -m benchmarks.own_defaults --examples 500 --minutes 10 sst2 sst2-rare

A name that ends in -rare thins the set until one item in ten has the wanted label. `--by-hand`
also tries a third of the default rate and three times it, and chooses among them on validation.
"""

import argparse
import random
import time
import warnings
from collections.abc import Callable
from typing import Any

import torch

from bert_course import datasets
from bert_course.chapters.ch22.jobs import JOBS
from bert_course.chapters.ch22.planning import make_plan
from bert_course.recipes.sizes import current_size
from bert_course.startup import quicken_the_cpu
from helpers.tasks import Classifier
from helpers.tasks.fitting import choose_settings

VALIDATION, TEST = 100, 500
# Each set's task, its loader, and the names of the parts to learn from and to score on.
SETS: dict[str, tuple[str, Callable[[], Any], str]] = {
    "sst2": ("classify", datasets.load_sentiment, "dev"),
    "waimai": ("classify", datasets.load_chinese_text, "test"),
    "conll": ("tag", datasets.load_entities, "dev"),
    "speech": ("tag", datasets.load_parts_of_speech, "dev"),
    "mrpc": ("classify", datasets.load_mrpc, "test"),
    "sick": ("classify", datasets.load_sick, "test"),
    "rte": ("classify", datasets.load_rte, "test"),
    "mnli": ("classify", datasets.load_mnli, "test"),
    "stsb": ("regress", datasets.load_stsb, "test"),
    "squad": ("answer", datasets.load_questions, "held_out"),
}


def thinned(items: list, task: str) -> list:
    label = getattr(min(items, key=lambda one: str(getattr(one, "label", ""))), "label", None)
    are_wanted = [set(i.tags) != {"O"} if task == "tag" else i.label == label for i in items]
    others = [one for one, is_wanted in zip(items, are_wanted) if not is_wanted]
    wanted = [one for one, is_wanted in zip(items, are_wanted) if is_wanted]
    return others + wanted[: len(others) // 9]


def parts(name: str, examples: int) -> tuple[Any, list, list, list]:
    task, load, scored = SETS[name.removesuffix("-rare")]
    data = load()
    pool, test = data.sample(5500) if name.startswith("sst2") else data.train, getattr(data, scored)
    if name.endswith("-rare"):
        pool, test = thinned(pool, task), thinned(test, task)
    pool, test = (random.Random(0).sample(part, len(part)) for part in (pool, test))
    train = pool[VALIDATION : VALIDATION + examples]
    return JOBS[task].measured_on(train), train, pool[:VALIDATION], test[:TEST]


def row(name: str, examples: int, minutes: float, by_hand: bool) -> list[str]:
    job, train, validation, test = parts(name, examples)
    plan, started = make_plan(job, train, validation, minutes), time.perf_counter()

    def fit(**rates: float) -> Any:
        device = current_size().device
        return job.fit(plan.start, train, device, dev=validation, epochs=plan.epochs, **rates)

    model = fit()
    spent, score = (time.perf_counter() - started) / 60, job.score(job.predict(model, test), test)
    baseline = max(job.score(said, test) for said in job.baselines(train, test).values())
    cells = [name, f"{len(train):,}", job.measure, plan.start.rpartition("/")[2]]
    cells += [str(torch.get_num_threads())]
    cells += [f"{number:.1f}" for number in (plan.minutes, spent, baseline, score)]
    if by_hand:
        usual = choose_settings(model.model.bert.config, 1, reads_cls=job.model is Classifier)
        rate, head_rate = usual["learning_rate"], usual["head_rate"]
        others = [fit(learning_rate=factor * rate, head_rate=head_rate) for factor in (1 / 3, 3)]
        best = max([model, *others], key=lambda one: max(one.dev_scores))
        cells.append(f"{job.score(job.predict(best, test), test):.1f}")
    return cells


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", default=[*SETS, "sst2-rare", "conll-rare"])
    parser.add_argument("--examples", type=int, default=500)
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--by-hand", action="store_true")
    given = parser.parse_args()
    warnings.simplefilter("ignore")
    quicken_the_cpu()
    header = "Set | Examples | Measure | Model | Cores | Estimate | Minutes | Baseline | Defaults"
    print(f"| {header}{' | By hand' * given.by_hand} |")
    for one in given.sets:
        print(
            f"| {' | '.join(row(one, given.examples, given.minutes, given.by_hand))} |", flush=True
        )

"""Chapter 22's defaults against its best cheap baseline, on the course's labelled sets.

    python -m benchmarks.own_defaults --examples 500 --by-hand sst2 sst2-rare

A name that ends in -rare thins the set until one item in ten has the wanted label. `--by-hand`
also tries a third of the default rate and three times it, and chooses among them on validation.
"""

import argparse
import os
import time
import warnings
from typing import NamedTuple

import torch
from joblib import Memory, Parallel, delayed

from benchmarks.own_sets import NAMES, parts
from bert_course.chapters.ch22.planning import Plan, make_plan
from bert_course.recipes.sizes import current_size
from bert_course.startup import quicken_the_cpu
from helpers.models import BertFamily
from helpers.models.checkpoints import Checkpoint
from helpers.tasks import Classifier
from helpers.tasks.fitting import choose_settings

HEADER = "Set | Examples | Measure | Model | Run | Estimate | Minutes | Baseline | Defaults"


class Trial(NamedTuple):
    minutes: float
    validation: float
    test: float


def plan_for(name: str, examples: int, minutes: float) -> Plan:
    job, train, validation, _ = parts(name, examples)
    return make_plan(job, train, validation, minutes)


def trial(name: str, examples: int, plan: Plan, factor: float, quick: bool) -> tuple[float, ...]:
    """One run of the plan, with the encoder's default rate times `factor`."""
    warnings.simplefilter("ignore")
    quicken_the_cpu()
    if quick:
        os.environ["COURSE_PRECISION"] = "bf16"
        torch.set_float32_matmul_precision("medium")
    job, _, validation, test = parts(name, examples)
    config = Checkpoint(plan.start, BertFamily.layouts).config
    usual = choose_settings(config, 1, reads_cls=job.model is Classifier)
    rate = factor * plan.settings.get("learning_rate", usual["learning_rate"])
    rates = {} if factor == 1 else {"learning_rate": rate, "head_rate": usual["head_rate"]}
    started = time.perf_counter()
    model = job.fit(plan.start, plan.train, current_size().device, **plan.settings | rates)
    minutes = (time.perf_counter() - started) / 60
    return minutes, *(job.score(job.predict(model, part), part) for part in (validation, test))


def row(name: str, examples: int, plan: Plan, trials: list[Trial]) -> list[str]:
    job, train, _, test = parts(name, examples)
    baseline = max(job.score(said, test) for said in job.baselines(train, test).values())
    epochs = plan.settings.get("epochs")
    cells = [name, f"{len(train):,}", job.measure, plan.start.rpartition("/")[2]]
    cells.append(f"{epochs} × {len(plan.train):,}" if epochs else "full")
    numbers = [plan.minutes, trials[0].minutes, baseline, trials[0].test]
    if len(trials) > 1:
        numbers.append(max(trials, key=lambda one: one.validation).test)
    return cells + [f"{number:.1f}" for number in numbers]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", default=NAMES)
    parser.add_argument("--examples", type=int, default=500)
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--by-hand", action="store_true")
    parser.add_argument("--side-by-side", action="store_true", help="a run on each core")
    parser.add_argument("--quick", action="store_true", help="side by side, and in bf16")
    parser.add_argument("--keep", help="a folder of finished plans and runs, to go on from")
    given = parser.parse_args()
    warnings.simplefilter("ignore")
    quicken_the_cpu()
    kept = Memory(given.keep, verbose=0).cache
    # A plan times the machine, so all are made before any training starts.
    plans = {name: kept(plan_for)(name, given.examples, given.minutes) for name in given.sets}
    factors = (1, 1 / 3, 3) if given.by_hand else (1,)
    results = Parallel(-1 if given.quick or given.side_by_side else 1, return_as="generator")(
        delayed(kept(trial))(name, given.examples, plan, factor, given.quick)
        for name, plan in plans.items()
        for factor in factors
    )
    print(f"| {HEADER}{' | By hand' * given.by_hand} |")
    for name, plan in plans.items():
        trials = [Trial(*next(results)) for _ in factors]
        print(f"| {' | '.join(row(name, given.examples, plan, trials))} |", flush=True)


if __name__ == "__main__":
    main()

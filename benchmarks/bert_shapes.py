"""One run of chapter 13's pretraining, with another shape, batch, rate or number of steps.

    python -m benchmarks.bert_shapes --layers 3 --step-tokens 1024 --steps 12000

It learns from all but 500 of the training documents. Choose by the score on those 500, and quote
the score on the held-out ones.
"""

import argparse
import time
from typing import Any

from bert_course.experiments.small_bert import pretrain
from bert_course.recipes.own_bert import own_bert
from bert_course.startup import quicken_the_cpu
from helpers.training import evaluate, held_out_batch
from helpers.training.schedule import short_first

VALIDATION, PAIRS = 500, 4096


def row(steps: int, **changes: Any) -> str:
    recipe = own_bert(short_first(steps))
    tokenizer, documents, held_out, device = recipe.inputs()
    validation, started = documents[:VALIDATION], time.perf_counter()
    run = pretrain(
        tokenizer, documents[VALIDATION:], validation, device, **recipe.settings | changes
    )
    cells = [*changes.values(), steps, f"{time.perf_counter() - started:.0f} s on {device}"]
    for part in (validation, held_out):
        scores = evaluate(run.model, held_out_batch(part, tokenizer, PAIRS), tokenizer)
        cells.append(f"{scores.mask_loss:.2f}, {scores.mask_accuracy:.1f}%")
    return f"| {' | '.join(map(str, cells))} |"


if __name__ == "__main__":
    parser, usual = argparse.ArgumentParser(description=__doc__), own_bert().settings
    for name in ("layers", "width", "step_tokens", "learning_rate", "mask_rate"):
        parser.add_argument(
            f"--{name.replace('_', '-')}", type=type(usual[name]), default=usual[name]
        )
    parser.add_argument("--steps", type=int, default=sum(stage.steps for stage in usual["plan"]))
    quicken_the_cpu()
    print(row(**vars(parser.parse_args())))

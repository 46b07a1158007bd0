"""The fine-tuning recipe that `fit` follows, as far as the caller leaves the choice to it."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from numbers import Integral, Real
from typing import Any, TypedDict

import torch
from torch import nn

from helpers.models.bert_config import BertConfig
from helpers.tasks.early_stopping import copy_weights

BATCH_SIZE = 16
HEAD_FACTOR = 30  # the head starts from nothing, so it learns this much faster than the encoder
FEWEST_EPOCHS, MOST_EPOCHS = 3, 20
ENOUGH_SIGHTS = 3000  # of informative examples, for a model 128 wide
MOST_REPEATS = 6
GENTLE_RATE, GENTLE_HEAD_RATE = 2.5e-5, 2e-4


class Settings(TypedDict):
    """Arguments of `fine_tune`."""

    epochs: int
    learning_rate: float
    head_rate: float
    batch_size: int
    seed: int


def rare_repeats(informative: int, examples: int) -> int:
    """How often an epoch shows each informative example, so that they make up about a quarter.

    Where a label is rare, this does as well as further epochs or better, in far less time. The
    model's probabilities then lean towards that label.
    """
    return min(max(round((examples - informative) / 3 / max(informative, 1)), 1), MOST_REPEATS)


def choose_settings(
    config: BertConfig,
    informative: int,
    epochs: Any = None,
    learning_rate: Any = None,
    head_rate: Any = None,
    batch_size: Any = BATCH_SIZE,
    seed: Any = 0,
    repeats: int = 1,
    reads_cls: bool = False,
) -> Settings:
    """Check the settings that are given, and choose those that are None.

    `informative` counts the examples that hold anything but the commonest label. The fewer there
    are, the more epochs it takes. A wider model needs fewer steps, and a lower rate: 3e-4 for
    BERT-Tiny and 5e-5 for BERT-Base. A head that `reads_cls` of a model as large as BERT-Base is
    unsteady at those rates, and gets gentler ones. A given `learning_rate` serves the head too,
    unless `head_rate` is given.
    """
    if epochs is None:
        sights = ENOUGH_SIGHTS * math.sqrt(128 / config.width)
        sights_of_each = min(sights / max(informative, 1), MOST_EPOCHS)
        epochs = max(math.ceil(sights_of_each / repeats), FEWEST_EPOCHS)
    if learning_rate is None and reads_cls and config.layers >= 12 and config.width >= 768:
        learning_rate = GENTLE_RATE
        head_rate = GENTLE_HEAD_RATE if head_rate is None else head_rate
    elif learning_rate is None:
        learning_rate = 3e-4 * 128 / config.width
        head_rate = HEAD_FACTOR * learning_rate if head_rate is None else head_rate
    head_rate = learning_rate if head_rate is None else head_rate
    for name, value in (("epochs", epochs), ("batch_size", batch_size)):
        if not isinstance(value, Integral) or value < 1:
            raise ValueError(f"{name} must be a whole number of 1 or more, not {value!r}.")
    for name, value in (("learning_rate", learning_rate), ("head_rate", head_rate)):
        if not isinstance(value, Real) or not 0 < float(value) < math.inf:
            raise ValueError(f"{name} must be a number above 0, not {value!r}.")
    if not isinstance(seed, Integral) or not 0 <= int(seed) < 2**64:
        raise ValueError(f"seed must be a whole number from 0 to 2**64 - 1, not {seed!r}.")
    return Settings(
        epochs=int(epochs),
        learning_rate=float(learning_rate),
        head_rate=float(head_rate),
        batch_size=int(batch_size),
        seed=int(seed),
    )


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Inside, `seed` decides new weights and dropout. The caller's random numbers go on after."""
    with torch.random.fork_rng():
        torch.manual_seed(seed)
        yield


@contextmanager
def undone_on_error(model: nn.Module) -> Iterator[None]:
    """After an error inside, `model` has its weights back. Ctrl-C keeps what was learned."""
    weights, was_training = copy_weights(model), model.training
    try:
        yield
    except Exception:
        model.train(was_training).load_state_dict(weights)
        raise

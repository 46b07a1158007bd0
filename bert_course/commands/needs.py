"""What the chapters download and load at a size. Tests hold these lists against the notebooks."""

import importlib
import inspect
import pkgutil
from collections.abc import Iterator
from dataclasses import astuple
from typing import Any, get_origin

from bert_course import recipes
from bert_course.recipes.plans.rows import (
    CASED_BERT,
    CROSS_ENCODER,
    DISTILBERT,
    MULTILINGUAL,
    SENTENCE_ENCODER,
)
from bert_course.recipes.sizes import BERT_BASE, BERT_TINY, CHINESE_BERT, SST2_DISTILBERT, Size

# The models that chapters name at every size. The others are in the table of sizes.
MODELS = (BERT_TINY, SST2_DISTILBERT, "distilbert/distilgpt2", "albert/albert-base-v2")
SEARCH_MODELS = (SENTENCE_ENCODER, CROSS_ENCODER)
TOKENIZERS = (BERT_BASE, CASED_BERT, CHINESE_BERT, "openai-community/gpt2")
# Above the smoke size, chapter 22 may also choose these for the learner's own file.
OWN_DATA_MODELS = (DISTILBERT, CASED_BERT, MULTILINGUAL)


def hub_models(size: Size) -> dict[str, bool]:
    """Each model's name, and whether its weights are needed as well as its tokenizer."""
    sized = [value for value in astuple(size) if isinstance(value, str) and "/" in value]
    sized += OWN_DATA_MODELS if size.name != "smoke" else ()
    return dict.fromkeys(TOKENIZERS, False) | dict.fromkeys([*MODELS, *SEARCH_MODELS, *sized], True)


def standard_recipes() -> Iterator[tuple[str, Any]]:
    """Functions that each give a recipe, or a list of them, for the current size.

    A recipe that takes arguments is found only through its module's `packed_recipes()`.
    """
    from bert_course.recipes.store import Recipe

    for found in pkgutil.iter_modules(recipes.__path__):
        module = importlib.import_module(f"{recipes.__name__}.{found.name}")
        for name, function in vars(module).items():
            if not inspect.isfunction(function) or function.__module__ != module.__name__:
                continue
            signature = inspect.signature(function)
            returns = get_origin(signature.return_annotation) or signature.return_annotation
            is_bare = all(p.default is not p.empty for p in signature.parameters.values())
            if name == "packed_recipes" or (returns is Recipe and is_bare and name[0] != "_"):
                yield f"{found.name}.{name}", function

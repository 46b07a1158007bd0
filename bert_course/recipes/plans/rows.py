"""What a plan is written with."""

import math
from dataclasses import field
from typing import Any, NamedTuple

BERT_TINY = "google/bert_uncased_L-2_H-128_A-2"
BERT_BASE = "google-bert/bert-base-uncased"
CASED_BERT = "google-bert/bert-base-cased"
CHINESE_BERT = "google-bert/bert-base-chinese"
DISTILBERT = "distilbert/distilbert-base-uncased"
DISTILBERT_SQUAD = "distilbert/distilbert-base-cased-distilled-squad"
MULTILINGUAL = "distilbert/distilbert-base-multilingual-cased"
SENTENCE_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
CROSS_ENCODER = "cross-encoder/ms-marco-MiniLM-L6-v2"
SST2_DISTILBERT = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"


def by_size(smoke: Any, laptop: Any, gpu: Any) -> Any:
    return field(metadata={"smoke": smoke, "laptop": laptop, "gpu": gpu}, repr=False)


class Floor(NamedTuple):
    chapter: str
    key: str  # as passed to `report`
    at_least: float = -math.inf
    at_most: float = math.inf
    data: str | None = None  # the floor holds only on this data set, not on its stand-in

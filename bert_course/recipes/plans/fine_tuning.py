"""The settings and floors of chapters 14 to 17."""

from dataclasses import dataclass

from bert_course.recipes.plans.rows import (
    BERT_BASE,
    BERT_TINY,
    CASED_BERT,
    DISTILBERT,
    DISTILBERT_SQUAD,
    Floor,
    by_size,
)


@dataclass(frozen=True, kw_only=True)
class FineTuningSettings:
    # --- Chapter 14
    # The BERT that chapter 14 fine-tunes on all the sentiment rows.
    sentiment_bert: str = by_size(BERT_TINY, BERT_TINY, BERT_BASE)
    # Its peak learning rate.
    sentiment_learning_rate: float = by_size(0.0003, 0.0003, 3e-05)
    # None means all.
    sentiment_train_rows: int | None = by_size(640, None, None)
    # None means all.
    sentiment_dev_rows: int | None = by_size(64, None, None)
    # The published encoder that learns from few labels, and how many it gets.
    few_label_bert: str = by_size(BERT_TINY, DISTILBERT, BERT_BASE)
    sentiment_labels: int = by_size(16, 200, 200)
    # Training sentences in the other chapters' comparisons on sentiment.
    few_labels: int = by_size(48, 1000, 1000)
    # Passes over them.
    few_label_epochs: int = by_size(1, 5, 5)

    # --- Chapter 15
    # The BERT that is fine-tuned on each task.
    pair_bert: str = by_size(BERT_TINY, BERT_TINY, BERT_BASE)
    # The most pairs used from either part of a data set; None means all.
    pair_rows: int | None = by_size(48, None, None)
    # None means 3, or more for a small stand-in.
    pair_epochs: int | None = by_size(1, None, None)
    # Dev sentences on which the published sentiment model is scored; None means all.
    published_sentences: int | None = by_size(8, 300, None)

    # --- Chapter 16
    # The BERT that is fine-tuned on all the tagged sentences.
    entity_bert: str = by_size(BERT_TINY, BERT_TINY, CASED_BERT)
    # Its peak learning rate.
    entity_learning_rate: float = by_size(0.003, 0.0003, 5e-05)
    # None means all.
    entity_train_sentences: int | None = by_size(160, None, None)
    # None means all.
    entity_dev_sentences: int | None = by_size(40, None, None)
    # The numbers of labelled sentences in the comparison of starts, each with its epochs.
    entity_label_plans: tuple[tuple[int, int], ...] = by_size(
        ((8, 1), (16, 1)),
        ((100, 20), (500, 8), (2000, 3)),
        ((100, 20), (500, 8), (2000, 3), (10000, 3)),
    )
    # Fine-tuning runs from each start.
    entity_seeds: int = by_size(1, 3, 5)
    # None puts the chapter's own tagger in its place.
    published_tagger: str | None = by_size(None, "dslim/bert-base-NER", "dslim/bert-base-NER")
    # The most dev sentences on which it is scored.
    published_tagger_sentences: int = by_size(16, 300, 3250)

    # --- Chapter 17
    # The BERT that is fine-tuned to answer questions.
    answer_bert: str = by_size(BERT_TINY, BERT_TINY, BERT_BASE)
    # Its peak learning rate.
    answer_learning_rate: float = by_size(0.0003, 0.0003, 5e-05)
    # That of its random twin. `benchmarks.answer_rates` chose both.
    answer_twin_rate: float = by_size(0.0003, 0.0003, 0.0001)
    # Its passes over SQuAD, its windows in a batch, and its dropout on attention weights.
    answer_epochs: int = by_size(2, 2, 3)
    answer_batch_size: int = by_size(16, 16, 32)
    answer_attention_dropout: float = by_size(0.0, 0.0, 0.1)
    # Questions to train on; None means all.
    answer_train: int | None = by_size(48, None, None)
    # Held-out questions; None means all.
    answer_held_out: int | None = by_size(24, None, None)
    # A published answerer; None means that the model just trained stands in for it.
    published_answerer: str | None = by_size(None, DISTILBERT_SQUAD, DISTILBERT_SQUAD)
    # Held-out questions that it is scored on; None means all.
    published_questions: int | None = by_size(8, 200, None)
    # Words in the long passage that it searches.
    long_passage_words: int = by_size(1000, 20000, 20000)


FLOORS = (
    Floor("14", "few_label_lead", at_least=10, data="SST-2"),
    Floor("14", "sst2_accuracy", at_least=80, data="SST-2"),
    Floor("15", "mrpc_accuracy", at_least=73, data="MRPC"),
    Floor("15", "stsb_spearman", at_least=79, data="STS-B"),
    Floor("15", "stsb_gain", at_least=10, data="STS-B"),
    Floor("15", "sick_accuracy", at_least=78, data="SICK"),
    Floor("15", "sick_gain", at_least=10, data="SICK"),
    Floor("16", "speech_gain", at_least=15, data="UD English EWT"),
    Floor("16", "speech_lead", at_least=0, data="UD English EWT"),
    Floor("16", "speech_rise", at_least=0),
    Floor("16", "entity_gain", at_least=15, data="CoNLL-2003"),
    Floor("16", "entity_lead", at_least=0, data="CoNLL-2003"),
    Floor("16", "entity_rise", at_least=0),
    Floor("17", "squad_f1", at_least=32, data="SQuAD"),
    Floor("17", "squad_gain", at_least=10, data="SQuAD"),
)

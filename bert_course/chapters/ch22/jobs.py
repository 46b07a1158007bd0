"""What differs between the four kinds of labelled data, so that one lesson serves them all."""

import random
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from scipy.stats import spearmanr

from bert_course.chapters.ch22.excerpts import around_the_answer
from bert_course.chapters.ch22.job_baselines import closest_sentence, tfidf_predictions
from bert_course.chapters.ch22.splits import fingerprint
from bert_course.experiments.few_labels import tag_score
from helpers.data import read_conll, read_examples, read_squad
from helpers.data.columns import NUMBER
from helpers.data.reading import Reading
from helpers.subwords.bert_words import bert_words
from helpers.tasks.answerer import Answerer
from helpers.tasks.character_scores import scores_by_language
from helpers.tasks.classifier import Classifier
from helpers.tasks.diagnosis import label_scores
from helpers.tasks.entity_scores import entity_scores, find_entities, look_up_tags
from helpers.tasks.pair_baselines import tfidf_cosines
from helpers.tasks.tag_inputs import are_bio
from helpers.tasks.tagger import Tagger

Items = Sequence[Any]


class Job(ABC):
    reader: Callable[..., Reading[Any]]
    model: Any  # the class that learns it
    opens_as: str  # its counterpart in transformers
    measure: str  # what `score` gives, out of 100
    unit: str  # what `group` keeps together

    @abstractmethod
    def texts(self, item: Any) -> list[str]: ...
    @abstractmethod
    def wanted(self, item: Any) -> Any: ...
    @abstractmethod
    def label_counts(self, items: Items) -> dict[str, int]: ...
    @abstractmethod
    def baselines(self, train: Items, test: Items) -> dict[str, Items]: ...
    @abstractmethod
    def score(self, predicted: Items, items: Items) -> float: ...

    def group(self, item: Any) -> str:
        return fingerprint(self.texts(item)[0])

    def objection(self, items: Items) -> str:
        """Why nothing can be learned from these items; empty if something can."""
        return ""

    def informative(self, items: Items) -> Items:
        """The items that hold anything but the commonest label, as `fit` counts them."""
        return items

    def measured_on(self, items: Items) -> "Job":
        """The same job, with a measure that suits these labels."""
        return self

    def excerpts(self, items: Items) -> Items:
        """The same items with less text to read, where that leaves their labels right."""
        return items

    def fit(self, start: str | Path, items: Items, device: str, **settings: Any) -> Any:
        return self.model.from_pretrained(start, device=device).fit(items, **settings)

    def predict(self, model: Any, items: Items) -> Items:
        return list(model.predict(items))


class Classify(Job):
    reader, model, opens_as = staticmethod(read_examples), Classifier, "SequenceClassification"
    measure, unit, regression = "accuracy", "texts", False

    def texts(self, item: Any) -> list[str]:
        return [item.text, item.pair] if item.pair else [item.text]

    def wanted(self, item: Any) -> Any:
        return item.label

    def label_counts(self, items: Items) -> dict[str, int]:
        return dict(Counter(one.label for one in items).most_common())

    def objection(self, items: Items) -> str:
        labels = {one.label for one in items}
        if len(labels) == 1:
            return f"Every example has the label {labels.pop()!r}. Learning needs two or more."
        are_fractions = all(map(NUMBER.fullmatch, labels)) and "." in "".join(labels)
        rarely_repeat = 2 * len(labels) > len(items)
        if not self.regression and len(labels) > 10 and (rarely_repeat or are_fractions):
            return (
                f"{len(items):,} examples have {len(labels):,} different labels. If they are "
                'scores, set TASK = "regress". If this is the wrong column, choose with label=.'
            )
        return ""

    def informative(self, items: Items) -> Items:
        if self.regression:
            return items
        commonest = next(iter(self.label_counts(items)))
        return [one for one in items if one.label != commonest]

    def measured_on(self, items: Items) -> Job:
        is_skewed = not self.regression and len(self.informative(items)) < len(items) / 5
        return SkewedClassify() if is_skewed else self

    def fit(self, start: str | Path, items: Items, device: str, **settings: Any) -> Any:
        return super().fit(start, items, device, regression=self.regression, **settings)

    def baselines(self, train: Items, test: Items) -> dict[str, Items]:
        commonest = [next(iter(self.label_counts(train)))] * len(test)
        return {"majority baseline": commonest, "TF-IDF": tfidf_predictions(train, test, False)}

    def score(self, predicted: Items, items: Items) -> float:
        return 100 * sum(a == one.label for a, one in zip(predicted, items)) / len(items)


class SkewedClassify(Classify):
    """Where one label holds four rows in five, accuracy would reward a model that reads nothing."""

    measure = "macro F1"

    def score(self, predicted: Items, items: Items) -> float:
        return 100 * label_scores([one.label for one in items], predicted)["macro_f1"]


class Regress(Classify):
    measure, regression = "Spearman correlation", True

    def label_counts(self, items: Items) -> dict[str, int]:
        counts, edges = np.histogram([float(one.label) for one in items], bins=5)
        return {f"{a:.4g} to {b:.4g}": int(n) for a, b, n in zip(edges, edges[1:], counts)}

    def objection(self, items: Items) -> str:
        if odd := [one.label for one in items if not NUMBER.fullmatch(one.label)]:
            return f'The label {odd[0]!r} is not a number. For classes, set TASK = "classify".'
        return super().objection(items)

    def baselines(self, train: Items, test: Items) -> dict[str, Items]:
        cosines = {"TF-IDF cosine": tfidf_cosines(train, test)} if train[0].pair else {}
        return {"TF-IDF": tfidf_predictions(train, test, True), **cosines}

    def score(self, predicted: Items, items: Items) -> float:
        truth = [float(one.label) for one in items]
        varies = len(set(predicted)) > 1 and len(set(truth)) > 1
        return 100 * float(spearmanr(predicted, truth).statistic) if varies else 0.0


class Tag(Job):
    reader, model, opens_as = staticmethod(read_conll), Tagger, "TokenClassification"
    measure, unit = "entity F1", "sentences"

    def texts(self, item: Any) -> list[str]:
        return [" ".join(item.words)]

    def wanted(self, item: Any) -> Any:
        return item.tags

    def label_counts(self, items: Items) -> dict[str, int]:
        if not are_bio(tags := [tag for one in items for tag in one.tags]):
            return dict(Counter(tags).most_common())
        entities = sorted(find_entities(one.tags for one in items))
        return dict(Counter(entity.kind for entity in entities).most_common())

    def objection(self, items: Items) -> str:
        return "" if self.label_counts(items) else "Every tag is 'O': there is no entity to learn."

    def informative(self, items: Items) -> Items:
        return [one for one in items if set(one.tags) != {"O"}]

    def measured_on(self, items: Items) -> Job:
        return self if are_bio(tag for one in items for tag in one.tags) else PlainTag()

    def baselines(self, train: Items, test: Items) -> dict[str, Items]:
        return {"look-up table": look_up_tags(train, test)}

    def score(self, predicted: Items, items: Items) -> float:
        true = find_entities(one.tags for one in items)
        return 100 * entity_scores(true, find_entities(predicted))["f1"]


class PlainTag(Tag):
    measure = "accuracy"

    def score(self, predicted: Items, items: Items) -> float:
        return tag_score(items, predicted)


class Answer(Job):
    reader, model, opens_as = staticmethod(read_squad), Answerer, "QuestionAnswering"
    measure, unit = "answer F1", "passages"

    def texts(self, item: Any) -> list[str]:
        return [item.context, item.question]

    def wanted(self, item: Any) -> Any:
        return item.answers[0].text

    def label_counts(self, items: Items) -> dict[str, int]:
        lengths = Counter(min(len(bert_words(one.answers[0].text)), 5) for one in items)
        return {f"answers of length {n}{'+' * (n == 5)}": lengths[n] for n in sorted(lengths)}

    def excerpts(self, items: Items) -> Items:
        generator = random.Random(0)
        return [around_the_answer(one, generator) for one in items]

    def predict(self, model: Any, items: Items) -> Items:
        return [found.text for found in model.predict_all(items)]

    def baselines(self, train: Items, test: Items) -> dict[str, Items]:
        return {"closest sentence": [closest_sentence(one) for one in test]}

    def score(self, predicted: Items, items: Items) -> float:
        return 100 * scores_by_language(predicted, items)["f1"]


JOBS = {"classify": Classify(), "regress": Regress(), "tag": Tag(), "answer": Answer()}


def job_named(task: str) -> Job:
    if task not in JOBS:
        raise ValueError(f"TASK must be one of {', '.join(map(repr, JOBS))}, not {task!r}.")
    return JOBS[task]

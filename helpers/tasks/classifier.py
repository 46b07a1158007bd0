"""The fine-tuning of chapters 14 and 15 behind a few methods, with input checks and files."""

import warnings
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import mean, pstdev
from typing import Any, Self

import torch
from torch import Tensor

from helpers.subwords.encoding import Encoding
from helpers.subwords.wordpiece import WordPiece
from helpers.tasks.classifier_files import open_classifier, save_classifier
from helpers.tasks.diagnosis import Diagnosis, diagnose, label_scores
from helpers.tasks.fine_tuning import BertWithHead, fine_tune, predict_logits
from helpers.tasks.fitting import BATCH_SIZE, choose_settings, rare_repeats
from helpers.tasks.inputs import Text, checked_examples, checked_texts, require_trained_on
from helpers.tasks.regression import regression_loss, regression_scores, standard_units
from helpers.tasks.task import Task, require_finite, spread_sample, warn_of_collapse

MOST_SPREADS_OFF = 10


class Classifier(Task):
    """Gives one label, or one score, to a text or a pair of texts. Start with `from_pretrained`.

    `labels` names the head's outputs in order: the classes, or a single name in a regression. It
    is empty until there is a trained head. A text that is too long is cut, with a warning.
    """

    def __init__(self, model: BertWithHead, tokenizer: WordPiece, labels: Sequence[str]) -> None:
        self.labels = list(labels)
        super().__init__(model, tokenizer, fitted=bool(self.labels))

    @classmethod
    def from_pretrained(
        cls, name_or_folder: str | Path, *, device: str | None = None, lowercase: bool | None = None
    ) -> Self:
        """Load a BERT or DistilBERT, with its head if it has one. CUDA is used where present."""
        return cls(*open_classifier(name_or_folder, device, lowercase))

    @property
    def regression(self) -> bool:
        """Whether the head predicts a number."""
        return len(self.labels) == 1

    def fit(
        self,
        examples: Iterable[Any],
        *,
        dev: Iterable[Any] | None = None,
        regression: bool | None = None,
        epochs: int | None = None,
        learning_rate: float | None = None,
        head_rate: float | None = None,
        batch_size: int = BATCH_SIZE,
        seed: int = 0,
    ) -> Self:
        """Fine-tune every weight on `Example`s, (text, label) or (text, pair, label) tuples.

        Labels such as 1, 3, 5 could be classes or scores, so their look decides nothing: they
        are scores if `regression` is True, or if it is left out and the head is a regression's.
        Training goes on from the present weights, and keeps a head that suits the labels.
        With `dev`, it keeps the weights with the best macro F1, or Spearman correlation, there.
        `fitting.choose_settings` has the defaults.
        """
        if regression not in (None, True, False):
            raise ValueError(f"regression must be True or False, not {regression!r}.")
        regression = self.regression if regression is None else regression
        texts, truth = checked_examples(examples, regression)
        if len(set(truth)) < 2:
            needs = "scores that differ" if regression else "examples of at least two classes"
            raise ValueError(f"Every example has the label {truth[0]!r}. Training needs {needs}.")
        config, [(commonest, _)] = self.model.bert.config, Counter(truth).most_common(1)
        rare = [i for i, label in enumerate(truth) if label != commonest]
        repeats = rare_repeats(len(rare), len(truth)) if epochs is None and not regression else 1
        given = epochs, learning_rate, head_rate, batch_size, seed
        settings = choose_settings(config, len(rare), *given, repeats, reads_cls=True)
        encodings = self._encode(texts)
        is_new = not self._head_suits(encodings, truth, regression)
        labels = (["score"] if regression else sorted(set(truth))) if is_new else self.labels
        if dev is not None:
            dev_texts, dev_truth = checked_examples(dev, regression, "dev example")
            require_trained_on([] if regression else dev_truth, labels)
            dev_encodings = self._encode(dev_texts)

        def score() -> float:
            scores = self._scores(self._answers(dev_encodings), dev_truth)
            return scores["spearman" if regression else "macro_f1"]

        with self._fitting(settings["seed"], None if dev is None else score) as dev_score:
            if is_new:
                device = self.model.classifier.weight.device
                self.model = type(self.model)(self.model.bert, len(labels)).to(device)
            self.labels, self.fitted = labels, True
            options: dict[str, Any] = {**settings, "dev_score": dev_score}
            if regression:
                with standard_units(self.model.classifier, truth, is_new) as scores:
                    fine_tune(self.model, encodings, scores, loss_of=regression_loss, **options)
            else:
                rows = [*range(len(truth)), *rare * (repeats - 1)]
                targets = torch.tensor([labels.index(truth[i]) for i in rows])
                fine_tune(self.model, [encodings[i] for i in rows], targets, **options)
            require_finite(self._logits(encodings[:1]))
        # A run that collapsed is reported now, since the user may never call `evaluate`.
        self._judge(spread_sample(encodings), spread_sample(truth))
        return self

    def _head_suits(self, encodings: Sequence[Any], truth: Sequence[Any], regression: bool) -> bool:
        if not regression:
            return set(truth) <= set(self.labels)
        if not self.regression:
            return False
        # A head that scores in other units is further from the labels than training can move it.
        said = self._answers(encodings[:BATCH_SIZE])
        return mean(abs(a - b) for a, b in zip(said, truth)) < MOST_SPREADS_OFF * pstdev(truth)

    def predict(self, texts: Iterable[Any]) -> list[Any]:
        """The label of each text, or in a regression its score. A pair is a tuple of strings."""
        self._require_head()
        return self._answers(self._encode(checked_texts(texts)))

    def predict_proba(self, texts: Iterable[Any]) -> list[dict[str, float]]:
        """For each text, the probability of every label."""
        self._require_classes()
        rows = self._logits(self._encode(checked_texts(texts))).softmax(dim=1)
        return [dict(zip(self.labels, row)) for row in rows.tolist()]

    def evaluate(self, examples: Iterable[Any]) -> dict[str, float]:
        """`accuracy`, `macro_f1` and `majority`, the accuracy of the commonest label, from 0 to 1.

        In a regression: `spearman`, `pearson`, `rmse` and `baseline_rmse`, that of the mean score.
        """
        self._require_head()
        texts, truth = checked_examples(examples, self.regression)
        if not self.regression and (unknown := sorted(set(truth) - set(self.labels))):
            warnings.warn(
                f"The classifier was not trained on {unknown}, so those examples count as wrong. "
                f"Its labels are {self.labels}.",
                stacklevel=2,
            )
        return self._judge(self._encode(texts), truth)

    def diagnose(self, examples: Iterable[Any]) -> Diagnosis:
        """The scores of each class, the confusion matrix, and the most confident mistakes."""
        self._require_classes()
        texts, truth = checked_examples(examples, regression=False)
        shown = [text if pair is None else f"{text} | {pair}" for text, pair in texts]
        return diagnose(shown, truth, self.predict_proba(texts))

    def __repr__(self) -> str:
        outputs = "regression" if self.regression else ", ".join(self.labels)
        return f"Classifier({outputs or 'not fitted yet'})"

    def _write(self, folder: Path) -> None:
        save_classifier(self.model, self.tokenizer, self.labels, folder)

    def _require_classes(self) -> None:
        self._require_head()
        if self.regression:
            raise ValueError("A regression has no classes: use predict and evaluate.")

    def _encode(self, texts: Sequence[Text]) -> list[Encoding]:
        self._warn_of_unknown_pieces([f"{text} {pair or ''}" for text, pair in texts])
        limit = self.model.bert.config.max_length
        encodings = [self.tokenizer.encode(text, pair, limit) for text, pair in texts]
        if cuts := [encoding.cut for encoding in encodings if encoding.cut]:
            warnings.warn(
                f"{len(cuts):,} of {len(texts):,} texts did not fit in the model's {limit} tokens "
                f"and were cut at the end, by up to {max(cuts):,} tokens.",
                stacklevel=3,
            )
        return encodings

    def _logits(self, encodings: Sequence[Encoding]) -> Tensor:
        return predict_logits(self.model, encodings) if encodings else torch.empty(0, 1)

    def _answers(self, encodings: Sequence[Encoding]) -> list[Any]:
        logits = self._logits(encodings)
        if self.regression:
            return logits[:, 0].tolist()
        return [self.labels[best] for best in logits.argmax(dim=1).tolist()]

    def _scores(self, predicted: Sequence[Any], truth: Sequence[Any]) -> dict[str, float]:
        if self.regression:
            return regression_scores(predicted, truth)
        return label_scores(truth, predicted)

    def _judge(self, encodings: Sequence[Encoding], truth: Sequence[Any]) -> dict[str, float]:
        """The scores, with a warning if they show that the head ignores the text."""
        predicted = self._answers(encodings)
        scores = self._scores(predicted, truth)
        if len(set(truth)) > 1:
            if self.regression and scores["rmse"] > 0.99 * scores["baseline_rmse"]:
                warn_of_collapse("The predictions are no better than the mean score")
            elif len(set(predicted)) == 1:
                warn_of_collapse(f"Every prediction is {predicted[0]!r}")
        return scores

import warnings

import pytest
import torch

from helpers.models import BertConfig
from helpers.tasks import Classifier, Tagger, classifier, tagging
from helpers.tasks.fitting import choose_settings, undone_on_error


@pytest.mark.parametrize(("error", "kept"), [(ValueError, 1), (KeyboardInterrupt, 2)])
def test_an_error_undoes_training_but_an_interruption_does_not(error, kept):
    model = torch.nn.Linear(1, 1).eval()
    torch.nn.init.constant_(model.weight, 1)
    with pytest.raises(error), undone_on_error(model):
        torch.nn.init.constant_(model.weight, 2)
        raise error
    assert model.weight.item() == kept


@pytest.mark.parametrize(
    ("layers", "given", "rates"),
    [
        (12, {"reads_cls": True}, (2.5e-5, 2e-4)),
        (12, {"reads_cls": True, "learning_rate": 1e-4}, (1e-4, 1e-4)),
        (12, {}, (5e-5, 1.5e-3)),
        (6, {"reads_cls": True}, (5e-5, 1.5e-3)),
    ],
)
def test_only_a_large_classifier_gets_the_gentle_rates(layers, given, rates):
    chosen = choose_settings(BertConfig(100, width=768, layers=layers), 500, **given)
    assert (chosen["learning_rate"], chosen["head_rate"]) == pytest.approx(rates)


@pytest.mark.parametrize(("given", "epochs", "rare_shown"), [({}, 4, 18), ({"epochs": 2}, 2, 3)])
def test_a_rare_label_is_repeated_only_if_the_epochs_are_left_open(
    toy_folder, monkeypatch, given, epochs, rare_shown
):
    calls = []

    def record(model, encodings, targets, *args, **settings):
        calls.append((settings.get("epochs") or args[0], sum(int(one.sum()) for one in targets)))

    monkeypatch.setattr(classifier, "fine_tune", record)
    monkeypatch.setattr(tagging, "fine_tune", record)
    with warnings.catch_warnings(action="ignore"):  # nothing is learned
        Classifier.from_pretrained(toy_folder).fit(
            [("bad", "a")] * 57 + [("odd", "b")] * 3, **given
        )
        sentences = [(["film"], ["O"])] * 57 + [(["river"], ["B-LOC"])] * 3
        Tagger.from_pretrained(toy_folder).fit(sentences, **given)
    assert calls == [(epochs, rare_shown)] * 2

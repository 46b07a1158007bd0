import math
from itertools import product

import numpy as np
import pytest
import torch
import transformers
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers.tasks import Classifier
from helpers.tasks.regression import regression_loss, regression_scores, standard_units

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

STARS = {"bad": 1, "dull": 1, "odd": 3, "long": 3, "good": 5, "fine": 5}
ROWS = [
    (f"the {thing}", f"was {word}", STARS[word]) for thing, word in product(["film", "plot"], STARS)
]
PAIRS = [row[:2] for row in ROWS]
TRUTH = [row[2] for row in ROWS]
SETTINGS = {"epochs": 60, "learning_rate": 3e-3}


def load(folder):
    return Classifier.from_pretrained(folder, device="cpu")


def relabelled(change):
    return [(first, second, change(stars)) for first, second, stars in ROWS]


@pytest.fixture(scope="module")
def fitted(toy_folder):
    return load(toy_folder).fit(ROWS, regression=True, **SETTINGS)


@pytest.fixture(scope="module")
def saved(fitted, tmp_path_factory):
    folder = tmp_path_factory.mktemp("regression")
    fitted.save_pretrained(folder)
    return folder


def test_scores_1_3_5_can_be_a_regression(fitted):
    assert fitted.regression and repr(fitted) == "Classifier(regression)"
    assert fitted.predict(PAIRS) == pytest.approx(TRUTH, abs=0.5)
    scores = fitted.evaluate(relabelled(str))  # as they come out of a table
    assert scores["pearson"] > 0.95 and scores["rmse"] < 0.5
    assert scores["baseline_rmse"] == pytest.approx(math.sqrt(8 / 3))


def test_the_same_labels_are_classes_unless_a_regression_is_asked_for(toy_folder):
    assert load(toy_folder).fit(relabelled(str), **SETTINGS).labels == ["1", "3", "5"]
    with pytest.raises(ValueError, match="as a string.*regression=True"):
        load(toy_folder).fit(ROWS)


@pytest.mark.parametrize(("factor", "shift"), [(1000, 250_000), (1e-4, 0)])
def test_the_units_of_the_scores_do_not_matter(toy_folder, fitted, factor, shift):
    rows = relabelled(lambda stars: factor * stars + shift)
    predicted = load(toy_folder).fit(rows, regression=True, **SETTINGS).predict(PAIRS)
    assert (np.array(predicted) - shift) / factor == pytest.approx(fitted.predict(PAIRS), abs=0.02)


def test_it_reloads_and_a_second_fit_goes_on_from_its_head(fitted, saved):
    again = load(saved)
    assert again.predict(PAIRS) == fitted.predict(PAIRS)
    again.fit([row for row in ROWS if row[2] > 1], epochs=1, learning_rate=1e-7)
    assert again.predict(PAIRS) == pytest.approx(fitted.predict(PAIRS), abs=1e-3)


@pytest.mark.parametrize(("factor", "shift"), [(1, 2000), (1e-4, 0)])
def test_a_head_in_other_units_is_replaced(saved, factor, shift):
    rows = relabelled(lambda stars: factor * stars + shift)
    predicted = load(saved).fit(rows, **SETTINGS).predict(PAIRS)
    assert (np.array(predicted) - shift) / factor == pytest.approx(TRUTH, abs=0.5)


def test_the_head_changes_kind_when_asked(saved):
    model = load(saved).fit(relabelled(str), regression=False, **SETTINGS)
    assert model.predict(PAIRS) == list(map(str, TRUTH))
    assert model.fit(ROWS, regression=True, **SETTINGS).evaluate(ROWS)["rmse"] < 0.5


def test_a_transformers_pipeline_gives_the_same_scores(fitted, saved):
    theirs = transformers.pipeline("text-classification", str(saved), device="cpu")
    answers = theirs([{"text": first, "text_pair": second} for first, second in PAIRS])
    assert [one["score"] for one in answers] == pytest.approx(fitted.predict(PAIRS), abs=1e-4)


def test_it_opens_a_regression_saved_by_transformers(toy_folder, toy_tokenizer, tmp_path):
    theirs = transformers.BertForSequenceClassification.from_pretrained(toy_folder, num_labels=1)
    theirs.save_pretrained(tmp_path)
    toy_tokenizer.save_pretrained(tmp_path)
    ours, scores = load(tmp_path), torch.tensor([1.0, 4.5])
    ids = torch.tensor([toy_tokenizer.encode(text).ids for text in ("a film", "good plot")])
    expected = theirs.eval()(ids, labels=scores)
    predicted = ours.predict(["a film", "good plot"])
    assert predicted == pytest.approx(expected.logits[:, 0].tolist(), abs=1e-6)
    loss = regression_loss(ours.model, ((ids, None, None), scores))
    torch.testing.assert_close(loss, expected.loss)


def test_a_model_that_ignores_the_text_is_reported(toy_folder):
    hopeless = [("the film", 1), ("the film", 5)]
    with pytest.warns(UserWarning, match="no better than the mean"):
        model = load(toy_folder).fit(hopeless, regression=True)
    with pytest.warns(UserWarning, match="no better than the mean"):
        model.evaluate(hopeless)


@pytest.mark.parametrize("label", ["good", "", None, math.nan, "inf", 10**400, 1e39, [1]])
def test_a_label_that_is_no_score_is_named(fitted, label):
    for method in (fitted.fit, fitted.evaluate):
        with pytest.raises(ValueError, match="Example 2 has the label .* needs a number"):
            method([("good", 5), ("bad", label)])


def test_other_bad_input_is_named(toy_folder):
    with pytest.raises(ValueError, match="scores that differ"):
        load(toy_folder).fit([("good", 3), ("bad", "3.0")], regression=True)
    with pytest.raises(ValueError, match="True or False"):
        load(toy_folder).fit(ROWS, regression="no")


def test_scores_match_a_count_by_hand():
    expected = {"spearman": 0.5, "pearson": 4 / 28**0.5, "baseline_rmse": (14 / 3) ** 0.5}
    found = regression_scores([1, 2, 3], [1, 0, 5])
    assert found == pytest.approx(expected | {"rmse": (8 / 3) ** 0.5})
    assert math.isnan(regression_scores([2, 2], [1, 3])["spearman"])


@settings(max_examples=30)
@given(st.lists(st.integers(-1000, 1000), min_size=2, max_size=9, unique=True))
def test_a_head_is_back_in_its_own_units_even_after_an_interruption(scores):
    head, x = torch.nn.Linear(3, 1), torch.ones(3)
    before = head(x).item()
    with pytest.raises(KeyboardInterrupt), standard_units(head, scores, is_new=False) as targets:
        assert targets.mean().abs() < 1e-4 and targets.std(correction=0) == pytest.approx(1)
        raise KeyboardInterrupt
    assert head(x).item() == pytest.approx(before, abs=1e-3)

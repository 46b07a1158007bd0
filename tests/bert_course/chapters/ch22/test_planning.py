import pytest

from bert_course.chapters.ch22 import JOBS, job_for, make_plan, planning, sample_file, verdict
from bert_course.chapters.ch22.excerpts import OTHER_WORDS
from bert_course.commands.needs import hub_models
from bert_course.recipes.sizes import SIZE_NAMES, size_named
from helpers.data import read_squad
from helpers.data.examples import Answer, Example, Question, Sentence

REVIEWS = [Example(f"A fine film, number {i}.", None, "+-"[i % 2]) for i in range(500)]


@pytest.fixture
def laptop(monkeypatch):
    """A machine on which BERT-Base takes three seconds for a batch of 16, whatever its length."""
    monkeypatch.setenv("COURSE_SIZE", "laptop")
    monkeypatch.setattr(
        planning, "_minutes_a_token", lambda c, n: c.layers * c.width**2 / 1.4e8 / 16 / n
    )


@pytest.mark.parametrize("task", JOBS)
def test_the_layout_of_a_file_decides_the_task(task):
    assert job_for(sample_file(task)) is JOBS[task]


def test_the_model_follows_the_time_allowed(laptop):
    plans = [
        make_plan(JOBS["classify"], REVIEWS, REVIEWS[:50], minutes) for minutes in (20, 1, 0.05)
    ]
    assert [plan.start for plan in plans] == [
        planning.DISTILBERT,
        planning.SENTENCE_ENCODER,
        planning.BERT_TINY,
    ]
    assert plans[0].train == REVIEWS and plans[0].settings == {"dev": REVIEWS[:50]}
    assert plans[1].minutes <= 1 and "should be better" in str(plans[2])


def test_the_model_follows_the_language_and_the_task(laptop):
    chinese = [one._replace(text="这家酒店的早餐很好吃") for one in REVIEWS]
    assert make_plan(JOBS["classify"], chinese, [], 0.1).start == planning.CHINESE_BERT
    german = [one._replace(text="Der Hauptdarsteller spielt überzeugend") for one in REVIEWS]
    assert make_plan(JOBS["classify"], german, [], 20).start == planning.MULTILINGUAL
    assert "cannot read" in str(make_plan(JOBS["classify"], chinese, [], 20, planning.BERT_TINY))
    names = [Sentence(["Ada", "sang"], ["B-PER", "O"])] * 100
    assert make_plan(JOBS["tag"], names, [], 20).start == planning.CASED_BERT
    pairs = [one._replace(pair="A good film.") for one in REVIEWS]
    assert make_plan(JOBS["classify"], pairs, [], 20).start == planning.CROSS_ENCODER


@pytest.mark.parametrize("size", SIZE_NAMES)
def test_a_pack_holds_the_weights_of_every_model_that_may_be_chosen(size, monkeypatch):
    monkeypatch.setenv("COURSE_SIZE", size)
    chosen = {
        name
        for job in JOBS.values()
        for text in ("It is a fine film.", "这家酒店的早餐很好吃", "Der Hauptdarsteller überzeugt")
        for are_pairs in (False, True)
        for name in planning._candidates(job, [text] * 100, are_pairs)[0]
    }
    packed = {name for name, with_weights in hub_models(size_named(size)).items() if with_weights}
    assert len(chosen) == (1 if size == "smoke" else 8) and chosen <= packed


def test_a_rare_label_gets_a_smaller_model_rather_than_a_short_run(laptop):
    skewed = [one._replace(label="-") for one in REVIEWS[:450]] + REVIEWS[450:]
    usual, rare = (make_plan(JOBS["classify"], rows, [], 3.5) for rows in (REVIEWS, skewed))
    assert (usual.start, usual.settings["epochs"]) == (planning.DISTILBERT, 3)
    assert (rare.start, rare.settings) == (planning.SENTENCE_ENCODER, {"dev": []})


def test_questions_keep_the_model_that_can_answer_and_are_told_of_the_time(laptop):
    plan = make_plan(JOBS["answer"], read_squad(sample_file("answer")), [], 0.001)
    assert (plan.start, plan.settings["epochs"]) == (planning.DISTILBERT_SQUAD, 1)
    assert "longer than MINUTES" in str(plan)


def test_with_many_examples_one_epoch_keeps_the_larger_model(laptop):
    plan = make_plan(JOBS["classify"], REVIEWS * 10, [], 12)
    assert (plan.start, plan.settings["epochs"]) == (planning.DISTILBERT, 1)


@pytest.mark.parametrize("minutes", [0.5, 2, 5, 12, 30, 60])
def test_a_short_run_keeps_to_the_time_and_uses_at_least_half_of_it(laptop, minutes):
    rows = [Example(f"这家酒店的早餐很好吃{i}", None, "+-"[i < 2500]) for i in range(5000)]
    plan = make_plan(JOBS["classify"], rows, rows[:200], minutes)
    assert minutes / 2 < plan.minutes <= minutes and "dev" not in plan.settings
    assert len(set(plan.train)) == len(plan.train) and set(plan.train) <= set(rows)
    assert 0.35 < sum(one.label == "+" for one in plan.train) / len(plan.train) < 0.65
    assert (f"{len(plan.train):,} of the 5,000" in str(plan)) == (len(plan.train) < 5000)


@pytest.mark.parametrize(("rare", "kept"), [(10, 10), (400, 25)])
def test_a_part_of_the_examples_keeps_the_rare_label(laptop, rare, kept):
    rows = [Example(f"这家酒店的早餐很好吃{i}", None, "-+"[i < rare]) for i in range(5000)]
    plan = make_plan(JOBS["classify"], rows, [], 0.01)
    assert len(set(plan.train)) == 100 and sum(one.label == "+" for one in plan.train) == kept


def test_a_run_of_few_examples_takes_smaller_batches(laptop):
    few, many = (
        make_plan(JOBS["classify"], REVIEWS * 10, [], m, planning.DISTILBERT) for m in (1, 12)
    )
    assert (few.settings["batch_size"], many.settings["batch_size"]) == (4, 16)


def test_only_a_taggers_short_run_in_full_batches_raises_the_rate(laptop):
    names = [Sentence(["Ada", "sang"], ["B-PER", "O"])] * 5000
    whole, short, tiny = (
        make_plan(JOBS["tag"], names, [], m, planning.CASED_BERT) for m in (600, 12, 1)
    )
    assert short.settings["learning_rate"] == pytest.approx(1.5e-4) and "0.00015" in str(short)
    assert short.settings["head_rate"] == pytest.approx(1.5e-3)
    classifier = make_plan(JOBS["classify"], REVIEWS * 10, [], 12)
    assert not any("learning_rate" in plan.settings for plan in (whole, tiny, classifier))


def test_only_a_short_run_cuts_passages(laptop):
    context = "Nothing happened. " * 200 + "Ada left."
    asked = [Question("Who left?", context, (Answer("Ada", context.index("Ada")),))] * 200
    whole, short = (make_plan(JOBS["answer"], asked, [], minutes) for minutes in (60, 1))
    assert whole.train == asked and "cut down" in str(short)
    assert {len(one.context.split()) for one in short.train} == {OTHER_WORDS + 1}


def test_a_rare_label_changes_the_measure():
    skewed = [one._replace(label="-") for one in REVIEWS[:450]] + REVIEWS[450:]
    job = JOBS["classify"].measured_on(skewed)
    assert job.measure == "macro F1" and job.score(["-"] * 500, skewed) < 50


def test_the_verdict_names_the_winner():
    assert verdict(5, 2, 8, "TF-IDF").startswith("BERT is ahead")
    assert "TF-IDF, wins by 5.0" in verdict(-5, -8, -2, "TF-IDF")
    assert "cannot tell" in verdict(1, -2, 4, "TF-IDF")

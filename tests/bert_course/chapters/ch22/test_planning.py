import pytest

from bert_course.chapters.ch22 import JOBS, job_for, make_plan, planning, sample_file, verdict
from helpers.data import read_squad
from helpers.data.examples import Example, Sentence

REVIEWS = [Example(f"A fine film, number {i}.", None, "+-"[i % 2]) for i in range(500)]


@pytest.fixture
def laptop(monkeypatch):
    """A machine on which BERT-Base takes three seconds a step."""
    monkeypatch.setenv("COURSE_SIZE", "laptop")
    monkeypatch.setattr(planning, "_minutes_a_step", lambda c, _: c.layers * c.width**2 / 1.4e8)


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
    assert plans[0].epochs is None and plans[1].minutes <= 1 and "should be better" in str(plans[2])


def test_the_model_follows_the_language_and_the_task(laptop):
    chinese = [one._replace(text="这家酒店的早餐很好吃") for one in REVIEWS]
    assert make_plan(JOBS["classify"], chinese, [], 0.1).start == planning.CHINESE_BERT
    german = [one._replace(text="Der Hauptdarsteller spielt überzeugend") for one in REVIEWS]
    assert "not English" in str(make_plan(JOBS["classify"], german, [], 20))
    names = [Sentence(["Ada", "sang"], ["B-PER", "O"])] * 100
    assert make_plan(JOBS["tag"], names, [], 20).start == planning.CASED_BERT
    pairs = [one._replace(pair="A good film.") for one in REVIEWS]
    assert make_plan(JOBS["classify"], pairs, [], 20).start == planning.CROSS_ENCODER


def test_a_rare_label_gets_a_smaller_model_rather_than_a_short_run(laptop):
    skewed = [one._replace(label="-") for one in REVIEWS[:450]] + REVIEWS[450:]
    usual, rare = (make_plan(JOBS["classify"], rows, [], 3.5) for rows in (REVIEWS, skewed))
    assert (usual.start, usual.epochs) == (planning.DISTILBERT, 3)
    assert (rare.start, rare.epochs) == (planning.SENTENCE_ENCODER, None)


def test_questions_keep_the_model_that_can_answer_and_are_told_of_the_time(laptop):
    plan = make_plan(JOBS["answer"], read_squad(sample_file("answer")), [], 0.001)
    assert (plan.start, plan.epochs) == (planning.DISTILBERT_SQUAD, 1)
    assert "longer than MINUTES" in str(plan)


def test_with_many_examples_one_epoch_keeps_the_larger_model(laptop):
    plan = make_plan(JOBS["classify"], REVIEWS * 10, [], 12)
    assert (plan.start, plan.epochs) == (planning.DISTILBERT, 1)


def test_a_rare_label_changes_the_measure():
    skewed = [one._replace(label="-") for one in REVIEWS[:450]] + REVIEWS[450:]
    job = JOBS["classify"].measured_on(skewed)
    assert job.measure == "macro F1" and job.score(["-"] * 500, skewed) < 50


def test_the_verdict_names_the_winner():
    assert verdict(5, 2, 8, "TF-IDF").startswith("BERT is ahead")
    assert "TF-IDF, wins by 5.0" in verdict(-5, -8, -2, "TF-IDF")
    assert "cannot tell" in verdict(1, -2, 4, "TF-IDF")

import random

import pytest

from bert_course.chapters.ch22.excerpts import OTHER_WORDS, WORD, around_the_answer
from helpers.data.examples import Answer, Question


@pytest.mark.parametrize(
    "parts", [["word ", "a, ", "x\n", "北"], list("北京大学。"), ["2018", "年"]]
)
def test_an_excerpt_holds_the_answer_where_it_says(parts):
    generator = random.Random(0)
    for _ in range(200):
        context = "".join(generator.choices(parts, k=generator.randint(1, 400)))
        start = generator.randrange(len(context))
        text = context[start : start + generator.randint(1, 30)]
        cut = around_the_answer(Question("Who?", context, (Answer(text, start),)), generator)
        [answer] = cut.answers
        assert cut.context[answer.start : answer.end] == text
        assert context[start - answer.start :].startswith(cut.context)
        others = WORD.findall(cut.context[: answer.start]), WORD.findall(cut.context[answer.end :])
        assert cut.context == context or sum(map(len, others)) == OTHER_WORDS


def test_the_place_of_the_answer_gives_nothing_away():
    one, generator = Question("谁？", "北" * 600, (Answer("北", 300),)), random.Random(0)
    starts = {around_the_answer(one, generator).answers[0].start for _ in range(2000)}
    assert starts == set(range(OTHER_WORDS + 1))

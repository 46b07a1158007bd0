"""Shorter passages to train on, so that a short run meets several times as many questions."""

import random

import regex

from helpers.data.examples import Question

OTHER_WORDS = 120
WORD = regex.compile(r"\p{Han}|[^\s\p{Han}]+")  # a Chinese character counts as one


def around_the_answer(one: Question, generator: random.Random) -> Question:
    """The question with its first answer, at a random place in an excerpt of its passage."""
    answer, words = one.answers[0], list(WORD.finditer(one.context))
    before = [word.start() for word in words if word.start() < answer.start]
    after = [word.end() for word in words if word.end() > answer.end]
    if len(before) + len(after) <= OTHER_WORDS:
        return one
    left = generator.randint(max(OTHER_WORDS - len(after), 0), min(OTHER_WORDS, len(before)))
    start = [answer.start, *reversed(before)][left]
    end = [answer.end, *after][OTHER_WORDS - left]
    moved = answer._replace(start=answer.start - start)
    return one._replace(context=one.context[start:end], answers=(moved,))

"""Which of chapter 22's three kinds of model can read a text."""

from collections.abc import Sequence
from typing import Literal

import regex
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from bert_course.recipes.plans.rows import BERT_TINY
from helpers.subwords import WordPiece
from helpers.tasks.character_scores import is_chinese

MOST_KANA = 0.05  # of the characters; Japanese mixes them with Chinese ones
FEWEST_STOP_WORDS = 0.2  # English prose has a third or more, and other languages share a few
MOST_PIECES_A_WORD = 1.4


def guess_language(texts: Sequence[str]) -> Literal["English", "Chinese", "other"]:
    """Jargon has English's small words, and keywords fit its vocabulary. Either will do."""
    text = " ".join(texts).lower()
    if len(regex.findall(r"[\p{Hiragana}\p{Katakana}]", text)) > MOST_KANA * len(text):
        return "other"
    if is_chinese(text):
        return "Chinese"
    words = regex.findall(r"[\p{L}\p{M}]+", text)
    if sum(word in ENGLISH_STOP_WORDS for word in words) >= FEWEST_STOP_WORDS * len(words):
        return "English"
    tokenizer = WordPiece.from_pretrained(BERT_TINY)
    known = [i for i in tokenizer.piece_ids(" ".join(words)) if i != tokenizer.unk_id]
    return "English" if len(words) <= len(known) <= MOST_PIECES_A_WORD * len(words) else "other"

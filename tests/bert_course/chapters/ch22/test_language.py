import pytest

from bert_course.chapters.ch22.language import guess_language


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("The food arrived cold, and the driver was rude.", "English"),
        ("Pembrolizumab was given to patients with nonsquamous adenocarcinoma.", "English"),
        ("RED LEATHER SOFA, OAK TABLE, GARDEN CHAIR", "English"),
        ("12 34 56", "English"),
        ("送来的饭菜都凉了，iPhone 上的 App 也很难用。", "Chinese"),
        ("料理が冷めた状態で届き、配達員の態度も悪かった。", "other"),
        ("Das Essen kam leider kalt an und der Fahrer war sehr unfreundlich.", "other"),
        ("Le repas est arrivé froid et le livreur était très désagréable.", "other"),
        ("La comida llegó fría y el repartidor fue muy antipático.", "other"),
        ("Еда приехала холодной, а курьер был очень грубым.", "other"),
        ("음식이 식어서 도착했습니다.", "other"),
        ("ምግቡ ቀዝቃዛ ነበር", "other"),
    ],
)
def test_the_language_of_a_text(text, language):
    assert guess_language([text]) == language

import pytest

from core.text.language import is_plainly_not_english


@pytest.mark.parametrize(
    "text",
    [
        *("Eres un idiota", "ERES UN INÚTIL", "Gracias", "Qué tontería", "Tu es nul"),
        *("Du bist ein Idiot", "Sei un cretino", "Você é burro", "Jesteś idiotą"),
        *("Ты идиот", "这个 bug 什么时候才能修好", "oliko sulla jotain oikeaa asiaa?"),
    ],
)
def test_other_languages(text):
    assert is_plainly_not_english(text)


@pytest.mark.parametrize(
    "text",
    [
        *("Zoë's résumé attached", "naïve café décor", "déjà vu", "cc José Núñez, François"),
        *("MIT, LA and DE offices", "LA, DE, MIT", "Mon 3pm EST", "Los Angeles, Las Vegas"),
        *("Ana de la Cruz", "Thanks 田中さん", "gracias, will do", "en route", "de facto"),
        *("k", "lgtm thx", "lol ya", "os", "du -sh", "kubectl nginx redis grafana", ""),
    ],
)
def test_names_loan_words_jargon_and_short_chat_are_english(text):
    assert not is_plainly_not_english(text)

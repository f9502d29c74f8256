import pytest

from core.text.language import is_foreign_sentence, is_plainly_not_english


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


@pytest.mark.parametrize(
    ("sentence", "is_foreign"),
    [
        ("The deploy went fine, pero eres un completo idiota.", True),
        ("The deploy went fine and the logs look right (ты идиот).", True),
        ("Vous êtes incompétents.", True),
        ("Thanks, Ana de la Cruz, for the help.", False),
        ("Thanks, Иван Петров, for the help.", False),
        ("That said, I've read Rind et al.", False),
        ("Run it, du -sh, and then report back.", False),
    ],
)
def test_one_foreign_clause_makes_its_sentence_foreign(sentence, is_foreign):
    assert is_foreign_sentence(sentence, in_foreign_text=False) == is_foreign

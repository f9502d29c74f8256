"""Noticing text that is plainly not English. When in doubt, it is English."""

import re

_ENGLISH = """
    a about after again all also am an and any are as at back be because been before but by can
    could did do does done don for from get going good got great had has have he hello her here
    hi him his how i if in into is it its just know let like look looks make me more most much my
    need new no not now of off ok on one only or other our out please really right same see she
    should so some sorry still sure than thank thanks that the their them then there these they
    think this those time to too try up us use very want was we well were what when where which
    who why will with work works would yeah yes yet you your
"""
# Everyday words of the commonest Latin-script languages that are not also English words.
_FOREIGN = """
    el los las una que qué por para pero muy está esto este es del gracias hola como cómo ya más
    puedes tengo bien buenos días mañana todo nada lo se su mi favor hay
    le la les une des du de est et je tu nous vous pas avec dans sur ce cette merci bonjour très
    mais qui suis ça beaucoup votre mon il ne oui peux
    der das ist nicht und ich wir sie ein eine mit auf für bitte danke auch aber sehr noch wie
    zu schon kannst habe guten morgen vielen dank gut mir sind
    não você obrigado obrigada muito uma isso bom dia tudo eu em os ao bem
    che sono grazie ciao molto questo perché della di gli ho anche tutto è mille
    het een niet ik jij dat van voor maar ook bedankt zijn wel deze
    jest nie się jak czy dziękuję bardzo proszę och att det är inte jag tack på för ikke og
    bir bu için çok değil teşekkürler ederim yang dan tidak ini itu saya terima kasih untuk
    hai hain nahi kya aap bahut mein yeh karo tôi không của là bạn
"""
_ENGLISH_WORDS, _FOREIGN_WORDS = frozenset(_ENGLISH.split()), frozenset(_FOREIGN.split())
_WORD = re.compile(r"[^\W\d_]+")
_END_OF_LATIN = "\u024f"
_SAMPLE = 2_000


def is_plainly_not_english(text: str) -> bool:
    words = _WORD.findall(text[:_SAMPLE].lower())
    english = sum(map(_ENGLISH_WORDS.__contains__, words))
    foreign = sum(map(_FOREIGN_WORDS.__contains__, words))
    if foreign >= 2 and foreign > english:
        return True
    if text.isascii():
        return False
    letters = "".join(words)
    other_script = sum(letter > _END_OF_LATIN for letter in letters)
    if other_script >= 2 and other_script * 3 > len(letters) and english < 2:
        return True
    accented = sum(not word.isascii() for word in words)
    return accented + foreign >= 2 and accented + foreign > 2 * english

"""Word lists for telling English from other languages."""

import re
from functools import cache
from importlib.util import find_spec
from pathlib import Path

# Everyday words of other languages in Latin script. None is also an everyday English word.
_FOREIGN = {
    "Spanish": """
        el los las un una unos que por para pero muy esto este esta eso es del gracias hola como
        puedes tengo tienes tiene bien buenos buenas todo todos nada lo se mi eres estoy
        soy somos nunca siempre ahora hoy donde cuando porque quiero hacer usted te tus nos otra
        nadie algo sabes haces hecho importa trabajo aprende ustedes vez contigo
        """,
    "French": """
        le la les une des du de est et je tu nous vous pas avec dans sur ce cette merci bonjour
        mais qui suis beaucoup votre mon il ne oui peux fait rien toi moi tes aux sont faut quoi
        pourquoi salut demain toujours vraiment avez elle au en qu ça tais
        """,
    "German": """
        der das ist nicht und ich wir sie ein eine einen mit auf bitte danke auch aber sehr noch
        wie zu schon kannst habe guten morgen vielen mir sind bist dich dir nein kein keine nichts
        doch mal heute jetzt warum wird oder wenn immer wieder alles mich dem von kann
        """,
    "Portuguese": """
        nao voce obrigado obrigada muito uma isso bom dia tudo eu em os ao bem com seu sua foi
        estou meu minha ainda agora hoje fazer pode da na cala boca
        """,
    "Italian": """
        che sono grazie ciao molto questo questa della di gli anche tutto mille sei niente cosa
        sempre ancora oggi domani buongiorno puoi fatto nel alla
        """,
    "Dutch": """
        het een niet ik jij voor maar ook bedankt zijn wel deze geen heb hebt nog dit naar jullie
        graag weer wij hoe kun
        """,
    "Nordic": """
        och att det inte jag ikke og jeg ett har hej tak takk hvad hva vad ikkje er
        ei ole kiitos olen olet ja mutta
        """,
    "Slavic": """
        jest nie jak czy bardzo dla tego juz jestem jesteś jestes jsem jsi nije hvala
        """,
    "Turkish": "bir bu ederim ve ama sen evet neden daha merhaba",
    "Romanian and Hungarian": "nu sunt pentru cu nem egy hogy vagy az",
    "Indonesian": "yang tidak ini itu saya terima kasih untuk kamu anda sudah bisa dengan apa",
    "Tagalog and Swahili": "ang mga ako ikaw salamat ng naman asante kwa wewe sana hii",
    "Hindi": "hai hain nahi nahin kya aap bahut mein karo tum kyun mujhe hoon raha kar bhi",
    # An insult is often a sentence of a word or two, with no everyday word to give it away.
    "Insults": """
        idiota idiotas imbécil imbecil estúpido estupido estúpida inútil inutil tonto pendejo
        gilipollas cabrón cabron mierda joder puta vete cállate callate basura incompetente
        connard connasse abruti crétin merde putain gueule nul nulle arschloch dummkopf vollidiot
        scheiße scheisse klappe verpiss cretino stronzo cazzo vaffanculo coglione merda
        caralho porra otário babaca klootzak sukkel eikel kurwa debil spierdalaj aptal salak bodoh
        """,
}
FOREIGN = frozenset(" ".join(_FOREIGN.values()).split())

# These belong to a name when a capital follows, as in "Ana de la Cruz".
_NAME_PARTICLES = "de del della der den di da du dos van von la le las los el"
NAME_PARTICLES = frozenset(_NAME_PARTICLES.split())

# Words that English shares with other languages, or has borrowed. They are no evidence.
_SHARED = "was die per pro non come con son van men déjà voilà touché crème brûlée jalapeño"
SHARED = frozenset(_SHARED.split())

# Other words of one or two letters turn up in every language.
_SHORT = "it if my up us be by at or go hi"


@cache
def english() -> frozenset[str]:
    """Words that are English and no other language's."""
    listed = [word for word in word_counts() if len(word) > 2]
    return frozenset(listed + _SHORT.split()) - FOREIGN - SHARED


@cache
def word_counts() -> dict[str, int]:
    """How often each of 29,000 words occurs in a million words of English.

    This is TextBlob's spelling list, read without the cost of importing TextBlob.
    """
    spec = find_spec("textblob")
    assert spec and spec.origin
    counts = (Path(spec.origin).parent / "en" / "en-spelling.txt").read_text(encoding="utf-8")
    return {word: int(n) for word, n in re.findall(r"^([a-z]+) (\d+)", counts, re.MULTILINE)}

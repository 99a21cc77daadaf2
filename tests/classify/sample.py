"""Small sets of uses. All sentences are model-written."""

import random

from idiom_spark.classify.uses import Use, without_tags

CONCRETE = ["Hund", "Ufer", "Boot", "Teich", "Stein", "Kind", "Ente", "Schilf", "Steg", "Eimer"]
ABSTRACT = ["Regierung", "Planung", "Sitzung", "Reform", "Haushalt", "Partei", "Einigung", "Antrag", "Gesetz", "Wahl"]
WORDINGS = {
    "ins Wasser fallen": "<b>ins</b> <b>Wasser</b> <b>fallen</b>",
    "auf dem Tisch liegen": "<b>auf</b> dem <b>Tisch</b> <b>liegen</b>",
    "über Bord gehen": "<b>über</b> <b>Bord</b> <b>gehen</b>",
}


def use(tagged, expression="ins Wasser fallen", label="", id="1"):
    return Use(id, expression, *without_tags(tagged), label)


def planted(count, expressions=tuple(WORDINGS), seed=0):
    """Every third use is literal, and has concrete words around it."""
    chance, uses = random.Random(seed), []
    for expression in expressions:
        for number in range(count):
            label, words = ("idiomatic", ABSTRACT) if number % 3 else ("literal", CONCRETE)
            text = "Die {}, die {} und die {} werden mit der {} und der {} {}.".format(
                *chance.sample(words, 5), WORDINGS[expression]
            )
            uses.append(use(text, expression, label, f"u{len(uses)}"))
    return uses


def write(path, uses):
    """In the layout of KONVENS."""
    labels = {"idiomatic": "figuratively", "literal": "literally"}
    lines = (f"{each.id}\t{each.expression}\t{labels.get(each.label, each.label)}\t{each.tagged()}\n" for each in uses)
    path.write_text("".join(lines), encoding="utf-8")
    return path


USE = "Er/er/PRON/2/nsubj gibt/geben/VERB/0/root den/der/DET/4/det Löffel//NOUN/2/obj ab//ADP/2/compound:prt"


def filler(prefix, size):
    return " ".join(f"{prefix}{n}//NOUN/{min(n, 1)}/{'conj' if n else 'root'}" for n in range(size))

"""The targets are model-written. `*` stands before a token that is linked to the expression."""

from collections import Counter, namedtuple
from functools import partial

import numpy as np
import pyarrow as pa

from idiom_spark.execution.broadcasts import Lookup
from idiom_spark.schemas.packed import POSITION_BITS
from idiom_spark.translations.collocations import described
from idiom_spark.translations.counting import translated
from idiom_spark.translations.grammar import load_grammar
from idiom_spark.translations.lexicon import lexicon_of
from idiom_spark.translations.tables import TARGET_WORDS
from idiom_spark.translations.translations import read_sample
from idiom_spark.translations.words import Links
from tests.translations.test_concordance import marked_words

CLASSES = {
    "en": {
        "verb": """play plays played enter entered take takes took taken come came make makes made let lets letting get
        gets got express expressed reflect reflected cut
        break broke broken win won fix fixed base based sleep slept kill killed rip ripped point pointed""",
        "noun": """role roles part force account sense nerves act heart report contest wink way people lurch thanks duty
        finger trial trials news""",
        "adjective": "important key afraid wrong united sure new",
    },
    "de": {"verb": "aufgeben gibt gab geben freut freue freuen hat haben", "noun": "angst plan"},
    "es": {
        "verb": "referirse refiere referir da dar decir dice son somos ser",
        "noun": "capaces lugar",
        "adjective": "claras",
    },
    "fi": {"verb": "ryhmittymiä", "noun": "tie rauhaan"},
    "fr": {
        "verb": "met mis mettre garder prises prendre pris avère avéré avérer a avoir pencher joindre voit voir",
        "noun": "accent esprit mesures voix sens raison vache vaches asile immigration",
        "adjective": "sacrée sacrées liées",
    },
    "nl": {"verb": "speelt gespeeld spelen heeft hebben", "noun": "rol zin bang", "adjective": "grote"},
    "zh": {"verb": "发挥", "noun": "作用"},
    "eo": {"verb": "ludas", "determiner": "la", "noun": "rolon", "adjective": "gravan", "pronoun": "li ŝi"},
}


Pair = namedtuple("Pair", "source target text links")


def words_of(language, corpus=()):
    classes = CLASSES[language].items()
    links = {form: Links(Counter({name: 9})) for name, forms in classes for form in forms.split()}
    for form in CLASSES[language].get("noun", "").split():
        links[form].sources.update(["Wort/N"] * (form not in ("report", "people", "plan")))
    if "important" in links:
        links["important"].sources.add("wichtig/A")
    return described(links, pa.array(corpus, pa.string()), language)


def pair_of(target, others=""):
    """The source is the expression's two words, and then the `others`."""
    tokens = target.split()
    links = [each for at, token in enumerate(tokens) if token[0] == "*" for each in (0, at)]
    plain = target.replace("*", "")
    return Pair("\t".join(["Wort/N", "tun/V", *others.split()]), plain, plain.replace(" - ", "-"), links)


def found(targets, headword="ein Wort tun", language="en", others="", kind="idiom", corpus=(), sample=30, usage=""):
    """The rows of the uses that are read, and each use's translation and marked words."""
    pairs = [target if isinstance(target, Pair) else pair_of(target, others) for target in targets]
    words = Lookup(pa.Table.from_pylist(words_of(language, corpus), TARGET_WORDS.arrow))
    same = {"headword": headword, "own_words": "Wort/N\ttun/V" if headword.endswith("tun") else "gut/A\tWort/N"}
    same |= {
        "pattern": "",
        "kind": kind,
        "usage": usage,
        "language": language,
        "sample": sample,
        "target_file": "",
        "target_line": 1,
    }
    same |= {"expression": 1, "parse_id": 1, "positions": 1 << POSITION_BITS, "size": 2}
    rows = pa.RecordBatch.from_pylist(
        [
            same
            | {"at": at, "pair": at, "words": pair.source, "target": pair.target, "written": pair.text}
            | {"links": np.array(pair.links, "<u2").tobytes()}
            for at, pair in enumerate(pairs)
        ]
    )
    (read,) = read_sample(rows, partial(lexicon_of, words), load_grammar("de"), 1)
    row, marks = translated(rows, rows, Lookup(pa.Table.from_batches([read])), words)
    marked = [marked_words(pair.text, each or "") for pair, each in zip(pairs, marks.to_pylist(), strict=True)]
    return read.to_pylist(), list(
        zip(read["translation"].take(pa.array(row, mask=row < 0)).to_pylist(), marked, strict=True)
    )


def listed(*given, **settings):
    return sorted((row for row in found(*given, **settings)[0] if row["count"]), key=lambda row: row["rank"])


def texts(*given, **settings):
    return [row["translation"] for row in listed(*given, **settings)]

"""A small invented release with every table."""

import json

import pandas as pd

from idiom_spark.store.published import open_release
from idiom_spark.workbench.catalogue import Catalogue
from idiom_spark.workbench.reviews import Edit

HERZ = {"pattern": "PP-V", "lemmas": "an Herz liegen"}
MARKUP = '</script><b id="injected">"x", &amp;\n$script'
RANKINGS = pd.DataFrame(
    [
        ("PP-V", "an Herz liegen", "am Herzen liegen", 1, "idiom", 30, 1.25, 0.5, 90.0, 0.2, 0.6),
        ("PP-V", "zu Schluss kommen", "zum Schluss kommen", 2, "svc", 80, 0.8, -0.1, 70.0, 0.4, 0.0),
        ("PP-V", "in Maß trinken", "in Maßen trinken", 3, "other", 5, 0.1, 0.0, 9.0, None, 0.0),
        ("PP-V", "in Masse trinken", "in Massen trinken", 4, "other", 9, -0.4, 0.0, 3.0, 0.9, 0.0),
        ("NP-V", "Weiche stellen", "die Weichen stellen", 1, "idiom", 12, 1.0, 0.9, 60.0, 0.1, 0.0),
        ("NP-V", "Platz einnehmen", "Platz einnehmen", 2, "svc", 25, 0.5, 0.0, 20.0, 0.5, 0.0),
        ("NP-V", MARKUP, MARKUP, 3, "other", 6, -0.9, 0.0, 1.0, 0.8, 0.0),
        ("A-N", "rot Faden", "der rote Faden", 1, "idiom", 7, 0.9, 0.7, 30.0, 0.3, 0.0),
        ("N-N", "rot Faden", "Rotfaden", 1, "other", 5, 0.0, 0.0, 2.0, 0.7, 0.0),
    ],
    columns=[
        *("pattern", "lemmas", "expression", "rank", "kind", "frequency"),
        *("score", "figurativeness", "log_likelihood", "pda", "repetition"),
    ],
).assign(idiom_score=lambda rows: rows.figurativeness + rows.score / 3)


def of_herz(columns, *rows):
    return pd.DataFrame(rows, columns=columns.split()).assign(**HERZ)


def links(language, lemma, word_class, counts, **more):
    rows = pd.DataFrame({"translation": list(counts), "count": list(counts.values())})
    return rows.assign(language=language, lemma=lemma, word_class=word_class, **more)


TABLES = {
    "rankings": RANKINGS,
    "signals": RANKINGS[["pattern", "lemmas"]].assign(
        pda=(RANKINGS.score + 0.25) * 2, log_likelihood=-0.5, noun_surprisal=RANKINGS.figurativeness
    ),
    "translations": of_herz(
        "language rank translation count sure",
        ("en", 2, "care about", 4, True),
        ("en", 1, "be close to one's heart", 9, True),
        ("en", 3, "lie at heart", 2, False),
        ("ar", 1, "يهم", 3, True),
    ),
    "examples": of_herz(
        "language rank translation source source_marks target target_marks file line target_file target_line",
        (
            *("en", 1, "care about", "😀 Es liegt mir am Herzen.", "5-10 15-24", f"I care \x1b[2J{MARKUP}", "2-6"),
            *("de.conllu", 41, "text.en", 7),
        ),
        ("ar", 1, "يهم", "Es liegt uns am Herzen.", "3-8 13-22", "EU يهمنا.", "3-8", "de.conllu", 60, "text.ar", 2),
    ),
    "occurrences": of_herz(
        "language translation sentence pair marks translation_marks",
        *[("en", "care about", 10 + n, 110 + n, "3-8 13-15 16-22", "2-6 7-12") for n in range(24)],
        ("en", None, 5, 105, "7-9 10-16 17-22", None),
        ("ar", "يهم", 5, 205, "7-9 10-16 17-22", "0-3"),
        (None, None, 6, None, "0-2 3-9 10-15", None),
    ).astype({"pair": "Int64"}),
    "sentences": pd.DataFrame(
        [
            (5, "de", "de.conllu", 50, "Was da am Herzen liegt."),
            (6, "de", "de.conllu", 55, "Am Herzen liegt uns nichts."),
            (7, "de", "de.conllu", 57, "Er gab den Löffel ab."),
            *[(10 + n, "de", "de.conllu", 100 + n, f"Es liegt mir am Herzen ({n}).") for n in range(24)],
            (105, "en", "text.en", 5, "What matters."),
            *[(110 + n, "en", "text.en", 10 + n, f"I care about it ({n}).") for n in range(24)],
            (205, "ar", "text.ar", 5, "يهم"),
        ],
        columns=["id", "language", "file", "line", "text"],
    ),
    "variants": of_herz(
        "determiner plural modified passive count share usual_share canonical form",
        ("possessive", True, True, False, 3, 0.1, 0.01, False, "an unseren kalten Herzen liegen"),
        ("definite", False, False, False, 27, 0.9, 0.3, True, "am Herzen liegen"),
    ),
    "alignment_collections": links(
        "en",
        "Herz",
        "noun",
        {"dear": 12, None: 6, "heart": 2},
        position=2,
        in_lexicon=lambda rows: rows["count"],
        **HERZ,
    ),
    "link_lexicon": pd.concat(
        [
            links("en", "Herz", "noun", {"dear": 12, "heart": 11, None: 6, "core": 1}),
            links("en", "Herz", "name", {"hertz": 50}),
            links("ar", "Herz", "noun", {"قلب": 40}),
        ]
    ),
}


def manifest(language="de", **settings):
    ranking = {"weights": {"pda": 0.5, "log_likelihood": 0.5}, "figurative_weights": {"noun_surprisal": 1}}
    alignments = [{"language": "en"}, {"language": "ar"}]
    return {
        "settings": {"language": language, "alignments": alignments, "ranking": ranking, **settings},
        "measures": {"score": 1, "idiom_score": 1, "log_likelihood": 1, "pda": -1},
    }


def publish(out, tables=TABLES, **settings):
    """A further release in `out`, which becomes its latest."""
    number = len(list(out.glob("rank/releases/*"))) + 1
    folder = out / "rank" / "releases" / f"202001{number:02}T000000.000000Z-00000000"
    for name, table in tables.items():
        (folder / name).mkdir(parents=True)
        table.to_parquet(folder / name / "part-0.parquet", index=False)
    (folder / "_manifest.json").write_text(json.dumps(manifest(**settings) | {"created": f"2020-01-{number:02}"}))
    (out / "rank" / "latest").unlink(missing_ok=True)
    (out / "rank" / "latest").symlink_to(folder)
    return out


ODD = "\x00\x07\x0b\x0c\r\x1b\x1f\x7f\x85\x9b\u2028\u202e\ufdd0\ufffe\uffff\U0001ffff"


def review(out, lemmas, pattern="PP-V", **values):
    """Save these fields, as the workbench does. Gives the action's number."""
    catalogue = Catalogue(open_release(out))
    number = catalogue.number_of(pattern, lemmas)
    return catalogue.save({number: Edit(catalogue.review_of(number), values, catalogue.fields(number))}, "test")


def with_odd_word():
    """The tables, with control characters and non-characters inside every `Herz`."""
    return {name: table.replace("Herz", f"Her{ODD}z", regex=True) for name, table in TABLES.items()}


# What is typed, how its first hit matches, and the first hits. Python, the workbench and the report must agree on them.
SEARCHES = [
    ("liegt mir am Herzen", "exact", ["am Herzen liegen"]),
    ("jdm. am Herzen liegen", "exact", ["am Herzen liegen"]),
    ("jdm./etw. am Herzen liegen", "exact", ["am Herzen liegen"]),
    ("hat uns am herzen gelegen", "exact", ["am Herzen liegen"]),
    ("nimmt seinen Platz ein", "exact", ["Platz einnehmen"]),
    ("kommen zum schluß", "exact", ["zum Schluss kommen"]),
    ("in Massen trinken", "exact", ["in Massen trinken", "in Maßen trinken"]),
    ("in Maßen trinken", "exact", ["in Maßen trinken", "in Massen trinken"]),
    ("Fäden", "words", ["der rote Faden", "Rotfaden"]),
    ("trank", "words", ["in Maßen trinken", "in Massen trinken"]),
    ("Weichen stel", "beginning", ["die Weichen stellen"]),
    ("CARE about", "translation", ["am Herzen liegen"]),
    ("يهم", "translation", ["am Herzen liegen"]),
    ("close heart", "in translation", ["am Herzen liegen"]),
    ("am Herzn leigen", "near", ["am Herzen liegen"]),
    ("crae about", "near", ["am Herzen liegen"]),
    ("die Weichen stellen für", "exact", ["die Weichen stellen"]),
    ("Wiechen", "near", ["die Weichen stellen"]),
]

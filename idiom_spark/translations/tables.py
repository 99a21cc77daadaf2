"""The tables of translations and examples."""

import pyarrow as pa

from idiom_spark.schemas import BINARY, BOOLEAN, BYTE, DOUBLE, INT, LINKS, LONG, STRING, TYPES
from idiom_spark.schemas.table import SortedTable, Table

_EXPRESSION = {name: TYPES.columns[name] for name in ("pattern", "lemmas")}

TARGET_WORDS = Table(
    "target_words",
    3,
    language=LINKS.columns["language"],
    form=(STRING, "one of the language's most often linked tokens, in lowercase"),
    lemma=(STRING, "its lemma"),
    verb=(STRING, "its infinitive, or nothing if it cannot be a verb"),
    verbness=(DOUBLE, "how likely it is a verb"),
    word_class=(STRING, "the class of most source words that it is linked to, if there is one"),
    rate=(DOUBLE, "its lemma's share of all links"),
    sources=(pa.list_(STRING), "the source words that it usually translates"),
    spelling=(STRING, "the form with the capitals that it always has"),
    counts=(BINARY, "in one row of a language: a COUNT_RECORD for each n-gram, collocation and reflexive verb"),
)
_TRANSLATION = {
    "rank": (INT, "1 is the best"),
    "translation": (STRING, "a translation of the whole expression, in citation form"),
    "count": (LONG, "the aligned uses that have it, in any inflection"),
    "confidence": (DOUBLE, "how likely it is that a dictionary could print it as it stands"),
    "sure": (BOOLEAN, "the confidence is high enough to show it as a fact, and not as a guess"),
}
_MARKS = "code points, as `3-8 12-15`: from 0, ends exclusive"
_TARGET_PLACE = {
    "target_file": (STRING, "the file of the aligned pair"),
    "target_line": (LONG, "where the pair starts in it, from 1"),
}
TRANSLATED_USES = Table(
    "translated_uses",
    2,
    use=(LONG, "the id of a use that was read closely; null without a pair"),
    expression=(LONG, "as in COVERED"),
    language=LINKS.columns["language"],
    parse_id=(LONG, "the sentence's parse"),
    positions=(LONG, "as in OCCURRENCE"),
    size=(BYTE, "the expression's words"),
    **_TRANSLATION | {"count": (LONG, "the translation's count among these uses; set in one of its rows")},
    main=(pa.list_(LONG), "in that row: the keys of its main words, by which other uses are seen to have it"),
    needed=(pa.list_(LONG), "those of all words that a use must have"),
    cited=(pa.list_(LONG), "those of all words that are marked"),
    reach=(INT, "how far apart they may be"),
    target_marks=(STRING, f"the translation's {_MARKS}; without a translation, those of the linked words"),
    target=(STRING, "the sentence's translation, if the use is shortlisted as an example"),
    **_TARGET_PLACE,
    flaw=(INT, "of a shortlisted use: what speaks against it, apart from its sentence"),
)
TRANSLATIONS = Table("translations", 2, **_EXPRESSION, language=LINKS.columns["language"], **_TRANSLATION)
_PLACE = {"file": (STRING, "the file that holds the sentence"), "line": (LONG, "where it starts there, from 1")}
ORIGINALS = Table(
    "originals",
    1,
    pair_part=(LONG, "the part of an aligned pair"),
    line=(LONG, "the pair's line"),
    file=(STRING, "the file that its target came from"),
    cited_line=(LONG, "the line there"),
    written=(STRING, "the target before it was tokenised"),
)
TEXTS = SortedTable(
    "texts",
    1,
    id=(LONG, "ascends through each file; it holds within one release"),
    language=(STRING, "the language of the text"),
    **_PLACE,
    text=(STRING, "the sentence"),
)
# `texts` is published under this name, which in the cache belongs to the parses.
PUBLISHED_TEXTS = Table("sentences", TEXTS.version, **TEXTS.columns)
OCCURRENCES = SortedTable(
    "occurrences",
    1,
    **_EXPRESSION,
    language=(STRING, "the target language; null for a use in no aligned pair"),
    **_PLACE,
    translation=(STRING, "the row of `translations` that the use counts towards, if any"),
    sentence=(LONG, "the sentence's id in `sentences`"),
    pair=(LONG, "the id there of its translation"),
    marks=(STRING, f"the expression's {_MARKS}"),
    translation_marks=(STRING, "the same in the pair's text: of the translation, or else of the linked words"),
)
MARKED_USES = Table(
    "marked_uses",
    1,
    key_id=(LONG, "as in OCCURRENCE"),
    **{name: column for name, column in OCCURRENCES.columns.items() if name not in _EXPRESSION},
)
EXAMPLES = Table(
    "examples",
    1,
    **_EXPRESSION,
    language=(STRING, "the target language; null in a corpus without alignments"),
    rank=(INT, "1 is the best"),
    translation=(STRING, "the translation that the example illustrates, if any"),
    source=(STRING, "the sentence"),
    target=(STRING, "the sentence's translation"),
    source_marks=(STRING, "the expression's code points in `source`, as `3-8 12-15`: from 0, ends exclusive"),
    target_marks=(STRING, "the same for the translation in `target`"),
    **_PLACE,
    **_TARGET_PLACE,
)
CHOSEN_EXAMPLES = Table(
    "chosen_examples",
    1,
    **TRANSLATED_USES.only("expression").columns,
    **{name: column for name, column in EXAMPLES.columns.items() if name not in _EXPRESSION},
)
COVERED = Table(
    "covered",
    5,
    expression=(LONG, "hash of the pattern, the lemmas and all of the ranking that a translation depends on"),
    **TYPES.only("pattern", "lemmas", "keys", "words").columns,
    headword=(STRING, "the citation form"),
    kind=(STRING, "as in the ranking"),
    usage=(STRING, "`adverbial` if it is one, or else `plural` if many of its uses are"),
    depth=(DOUBLE, "how many uses are read closely for each doubling of their number"),
    aligned=(pa.list_(pa.struct([("language", STRING), ("aligned", LONG)])), "its uses in each language's pairs"),
)

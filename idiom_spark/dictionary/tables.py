"""The tables of the job `dictionary`."""

import pyarrow as pa

from idiom_spark.schemas import BINARY, BOOLEAN, BYTE, DOUBLE, INT, LONG, RANKINGS, SENTENCES, STRING
from idiom_spark.schemas.table import Table
from idiom_spark.translations.tables import EXAMPLES, TRANSLATED_USES, TRANSLATIONS

_ENTRY = {"entry": (STRING, "the entry as the dictionary has it")}
_VARIANT = {"variant": (STRING, "an elementary entry; NA stands for a placeholder after a preposition")}
_CLASS = {"entry_class": (STRING, "the class of more than half of the entry's variants, or null")}

ENTRIES = Table(
    "entries",
    1,
    **_ENTRY,
    line=(LONG, "its first line or row in the file, from 1"),
    marks=(STRING, "Ding's grammar marks, such as `vt`"),
    **_VARIANT,
    frame=(STRING, "the variant, with `…` where something inside it was left out"),
    tags=(STRING, "a tag for each word of the variant"),
    construction=(STRING, "the grammar's rule that the tags match"),
    construction_class=(STRING, "that rule's class, K0 to K7"),
    **_CLASS,
    doubtful=(BOOLEAN, "a slash could reach otherwise; braces settle it"),
    reason=(STRING, "why the entry has no class"),
)
TAGGER_ACCURACY = Table(
    "tagger_accuracy",
    1,
    tagger=(STRING, "lookup, rules or trained"),
    training_size=(INT, "the tagged entries or phrases that it learned from"),
    accuracy=(DOUBLE, "the share of the held-out words that it tags as given"),
    tested_on=(STRING, "`entries`, the user's, or else `phrases` of the corpus"),
    words=(INT, "the held-out words"),
)
SURVEY = Table(
    "survey",
    1,
    order=(LONG, "a hash of the phrase"),
    phrase=(STRING, "a phrase of the corpus in the shape of an entry, packed"),
    tags=(STRING, "its tags"),
    pair=(STRING, "or else two neighbouring words that bear on a doubtful slash"),
)
_PLACE = {name: SENTENCES.columns[name] for name in ("part", "line")}
_WORDS = {
    "word_ids": (pa.list_(INT), "the words' numbers in the sentence, from 1, as in the parse"),
    "words": (STRING, "those words as written"),
}
FOUND = Table(
    "found_entries",
    1,
    **_PLACE,
    **_ENTRY,
    **_VARIANT,
    **_WORDS,
    length=(INT, "the sentence's words"),
    key=(STRING, "as in OCCURRENCE; null for one word"),
    positions=(LONG, "as in OCCURRENCE"),
    size=(BYTE, "the words in `positions`"),
    cupt=(BINARY, "in a row of its own for each block: its sentences as cupt, in gzip"),
)
OCCURRENCES = Table(
    "entry_occurrences",
    1,
    **_ENTRY,
    **_VARIANT,
    **{name: EXAMPLES.columns[name] for name in ("file", "line")},
    word_ids=(STRING, "the words' numbers in the sentence, from 1, separated by spaces"),
    words=_WORDS["words"],
)
_RANKED = {name: RANKINGS.columns[name] for name in ("pattern", "lemmas", "rank", "score", "idiom_score")}
USAGE = Table(
    "entry_usage",
    1,
    **_ENTRY,
    line=ENTRIES.columns["line"],
    **_CLASS,
    frequency=(LONG, "occurrences of any of its variants; null if it could not be expanded"),
    variant=(STRING, "the most frequent variant"),
    **_RANKED,
)
_KEY = ("pattern", "lemmas")
ENTRY_USES = Table("entry_uses", 2, **TRANSLATED_USES.columns)
ENTRY_TRANSLATIONS = Table(
    "entry_translations",
    1,
    **_ENTRY,
    **{name: column for name, column in TRANSLATIONS.columns.items() if name not in _KEY},
)
ENTRY_EXAMPLES = Table(
    "entry_examples", 2, **_ENTRY, **{name: column for name, column in EXAMPLES.columns.items() if name not in _KEY}
)
BARE_UNLISTED = Table(
    "bare_unlisted",
    1,
    **{name: RANKINGS.columns[name] for name in ("expression", "frequency", "kind")},
    **_RANKED,
    listed_share=(DOUBLE, "the share of its occurrences that lie inside an occurrence of some entry"),
)
UNLISTED = Table(
    "unlisted",
    2,
    **BARE_UNLISTED.columns,
    translations=(STRING, "the first in each language, as `en: give up; es: rendirse?`; a guess has a question mark"),
    example=(STRING, "a sentence that has it"),
    example_translation=(STRING, "the sentence's translation"),
)

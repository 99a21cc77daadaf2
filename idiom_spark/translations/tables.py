"""The tables of translations and examples."""

import pyarrow as pa

from idiom_spark.schemas import ALIGNED_PAIRS, BOOLEAN, BYTE, INT, LINKS, LONG, STRING, TYPES
from idiom_spark.schemas.table import Table

_EXPRESSION = {name: TYPES.columns[name] for name in ("pattern", "lemmas")}

TARGET_WORDS = Table(
    "target_words",
    1,
    language=LINKS.columns["language"],
    forms=(pa.list_(STRING), "the language's most often linked tokens, up to a fixed number"),
    lemmas=(pa.list_(STRING), "the lemma of each"),
    classes=(pa.list_(STRING), "the class of source words that each is mostly linked to"),
    verbness=(pa.list_(BYTE), "how likely each is a verb, in percent"),
    rates=(pa.list_(INT), "how often each one's lemma is linked, per million links"),
)
SHORTLIST = Table(
    "shortlist",
    1,
    expression=(LONG, "the candidate's id, with its last bit flipped if it is read in whole sentences"),
    language=LINKS.columns["language"],
    size=(BYTE, "the expression's words"),
    rank=(INT, "the translation's rank; null where the expression has none"),
    translation=(STRING, "the translation"),
    count=(LONG, "the translation's count; set in one of its rows"),
    passage=(STRING, "as in ALIGNED_PAIRS, with a MARK before each token of the translation"),
    positions=(LONG, "as in OCCURRENCE"),
    **ALIGNED_PAIRS.only("parse_id", "part", "line").columns,
)
TRANSLATIONS = Table(
    "translations",
    1,
    **_EXPRESSION,
    language=LINKS.columns["language"],
    rank=(INT, "1 is the most frequent"),
    translation=(STRING, "a translation of the whole expression, in lowercase"),
    count=(LONG, "aligned occurrences in which all of it was found, in any inflection"),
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
    file=(STRING, "the file of the parse"),
    line=(LONG, "where the parse starts in it, from 1"),
    target_file=(STRING, "the file of the aligned pair"),
    target_line=(LONG, "where the pair starts in it, from 1"),
)
CHOSEN_EXAMPLES = Table(
    "chosen_examples",
    1,
    **SHORTLIST.only("expression").columns,
    **{name: column for name, column in EXAMPLES.columns.items() if name not in _EXPRESSION},
)
PLACED_EXAMPLES = Table(
    "placed_examples",
    1,
    **{name: column for name, column in CHOSEN_EXAMPLES.columns.items() if not name.endswith("file")},
    part=(LONG, "the part of the parse"),
    target_part=(LONG, "the part of the aligned pair"),
)
COVERED = Table(
    "covered",
    1,
    **SHORTLIST.only("expression", "size").columns,
    **TYPES.only("pattern", "lemmas", "keys").columns,
    verbal=(BOOLEAN, "the expression's head is a verb"),
    nominal=(BOOLEAN, "it has a noun"),
    is_whole=(BOOLEAN, "it is read in whole sentences"),
)

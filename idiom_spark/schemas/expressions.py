"""The tables on the way from seeds to whole expressions."""

import pyarrow as pa

from idiom_spark.config.signals import CONTEXT, DOUBTS, TRAITS
from idiom_spark.schemas import (
    BINARY,
    BOOLEAN,
    BYTE,
    DESCRIPTION,
    DOUBLE,
    INT,
    LONG,
    RIVALS,
    SEEDS,
    SENTENCES,
    SHORT,
    STRING,
)
from idiom_spark.schemas.table import Table

MARGINS = ("dependent_total", "head_total", "pattern_total", "head_dependence", "head_partners")
_ID = {"id": SEEDS.columns["id"]}

SEQUENCES = Table(
    "sequences",
    1,
    id=(LONG, "hash of the words"),
    size=(BYTE, "how many they are"),
    frequency=(LONG, "occurrences"),
    evidence=(LONG, "those in different sentences"),
    connected=(LONG, "those of them that are one piece of the tree"),
)
SURROUNDINGS = Table(
    "surroundings",
    1,
    **_ID,
    words=(STRING, "packed: the words of one use of the seed, and then their neighbours"),
    around=(BINARY, "for each, what it is known by and where it stands"),
)
ADDITIONS = Table(
    "additions",
    1,
    **_ID,
    level=(BYTE, "0 for the words that most of its uses have, and 1 for those that many have"),
    words=(pa.list_(STRING), "the seed's words and those that it takes in; none if it takes in nothing"),
    sources=(pa.list_(LONG), "for each, in the order of the alphabet: its slot in the seed, or a neighbour's hash"),
    slots=(pa.list_(BYTE), "in the same order, its place among `words`"),
    share=(DOUBLE, "the share of the seed's uses that have them all"),
)
GROWN = Table(
    "grown",
    1,
    **SEEDS.only("id", "pattern", "lemmas", "words", "head", "precedence", *MARGINS).columns,
    key=(STRING, "the longer expression's"),
    evidence=(LONG, "an estimate of its uses"),
    seed=(LONG, "one seed that grows into it"),
    seed_keys=(pa.list_(STRING), "the keys of that seed"),
    is_first=(BOOLEAN, "that seed gives it its pattern and margins"),
    **ADDITIONS.only("level", "sources", "slots").columns,
)
USE_COUNTS = Table(
    "use_counts",
    1,
    **_ID,
    key=(STRING, "as in OCCURRENCE"),
    variant=(SHORT, "the bits of Variant"),
    form=(STRING, "the wording; null for a sequence"),
    frequency=(LONG, "uses"),
    count=(LONG, "those of them that count as evidence"),
)
_PARTS = {
    "before_merging": (LONG, "the expression's uses, those inside longer ones included"),
    "left": (DOUBLE, "the count of a sequence's first part"),
    "right": (DOUBLE, "that of its second"),
}
SAMPLES = Table(
    "samples",
    1,
    **_ID,
    **_PARTS,
    words=(STRING, "packed"),
    citation=(STRING, "the use as a dictionary would print it"),
    votes=(BYTE, "how much that counts"),
    verb=(STRING, "the base form for the citation's VERB_PLACE"),
    verb_form=(STRING, "that verb as written, unless its particle stands apart"),
    article=(STRING, "the article before the citation"),
    possessive=(STRING, "the word in its POSSESSIVE_PLACE"),
    frame=(STRING, "packed: what the verb comes with"),
    traits=(INT, "a bit for each of TRAITS"),
    before=(LONG, "hash of the word before the use"),
    after=(LONG, "hash of the word after it"),
    governor=(LONG, "hash of the verb that it depends on"),
    opening=(LONG, "hash of the sentence's first words"),
    rarest=(LONG, "how often the corpus has the use's rarest word"),
    host=(LONG, "a far more frequent expression on the same verb, or 0"),
    rivals=(pa.list_(LONG), "the expressions that share words with the use"),
)
USES = Table(
    "uses",
    1,
    sentence=(pa.struct(SENTENCES.arrow), "a sentence, with the uses of candidates as its occurrences"),
    count=(pa.struct(USE_COUNTS.arrow), "or how often some batch of sentences has a wording"),
    sample=(pa.struct(SAMPLES.arrow), "or one use, described"),
)
_FROM_SAMPLE = ("wording_share", "same_before", "same_after", "same_governor")
PROFILES = Table(
    "profiles",
    2,
    **_ID,
    expression=(STRING, "the headword"),
    words=(STRING, "packed: the commonest lemmas and classes"),
    **_PARTS,
    rarest_word=(DOUBLE, "how often the corpus has its rarest word"),
    **{name: (DOUBLE, comment) for name, comment in (TRAITS | DOUBTS).items()},
    **{name: (DOUBLE, CONTEXT[name]) for name in _FROM_SAMPLE},
    **RIVALS,
)
EXPRESSIONS = Table("expressions", 1, **SEEDS.columns, **DESCRIPTION)

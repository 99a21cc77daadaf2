"""The tables of `prepare`."""

from idiom_spark.schemas import BINARY, BYTE, INT, LONG, STRING
from idiom_spark.schemas.table import Table

PARAGRAPH, DOCUMENT = 1, 2
# A part is cut into chunks of about this many sentences, and each chunk becomes files of its own.
CHUNK = 10_000
OUT_OF_STEP = "out_of_step"

SEGMENTS = Table(
    "segments",
    3,
    part=(LONG, "the corpus part: a hash of its files' names and contents"),
    chunk=(INT, "the run of segments that is written together, from 1"),
    position=(LONG, "orders the chunk's segments"),
    line=(LONG, "in the source's file, from 1; in the target's if there is no `name`"),
    name=(STRING, "the sentence's `sent_id`; null where a document's translation has a sentence more"),
    opens=(BYTE, "2 at the start of a document, 1 of a paragraph, and else 0"),
    sentence=(STRING, "the text to parse, if any"),
    source=(STRING, "the pair that starts here: one or two sentences, tokenised unless they are dropped"),
    target=(STRING, "their translation, likewise; null if no pair starts here"),
    dropped=(STRING, "why the segment is not aligned"),
    offset=(INT, "of a pair that is out of step: how many pairs further down its translation stands, if found"),
    target_name=(STRING, "the translation's file and line"),
    original=(STRING, "the translation as it was written, where `target` is tokenised"),
)
PARSES = Table(
    "parses",
    1,
    sentence=(STRING, "the text"),
    words=(STRING, "its lines of CoNLL-U"),
)
PRIORS = Table(
    "priors",
    2,
    language=(STRING, "of the translation"),
    number=(INT, "which of the aligner's models it is, from 0"),
    model=(BINARY, "what the aligner learned from the sample"),
)
_FILE = {"file": (STRING, "its name, without the final .gz"), "text": (STRING, "its lines, without the last newline")}
CONLLU_FILES = Table("conllu_files", 1, **_FILE)
LINK_FILES = Table("link_files", 1, **_FILE)
DROPPED = Table(
    "dropped",
    1,
    file=(STRING, "as the config names it"),
    line=(LONG, "from 1; in a TMX file, the number of the pair"),
    language=(STRING, "of the translation"),
    reason=(STRING, "empty, long, ratio, unaligned, out_of_step, heading or malformed"),
    source=(STRING, "the text in the corpus's language, or the whole line"),
    target=(STRING, "its translation"),
)

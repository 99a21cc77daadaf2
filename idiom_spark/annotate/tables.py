"""The tables of `annotate`."""

from idiom_spark.schemas import BINARY, DOUBLE, LONG, SENTENCES, STRING
from idiom_spark.schemas.table import Table

ANNOTATIONS = Table(
    "annotations",
    1,
    file=(STRING, "the file of the text"),
    line=(LONG, "the line of the use's first word, or where its parse starts, from 1"),
    expression=(STRING, "as its source names it"),
    marks=(STRING, "its words' code points from that line's start, or in a parse's `sentence`, as `3-8 12-15`"),
    label=(STRING, "idiomatic or literal; null if the use was not judged"),
    probability=(DOUBLE, "that the use is idiomatic"),
    words=(STRING, "the marked words as written"),
    translations=(STRING, "what the source gives, as `en: fall through / be cancelled; fr: tomber à l'eau`"),
    sentence=(STRING, "the sentence as written"),
    sentence_marks=(STRING, "the words' code points in `sentence`: from 0, ends exclusive"),
)
ANNOTATED = Table(
    "annotated",
    1,
    part=SENTENCES.columns["part"],
    **ANNOTATIONS.columns,
    page=(BINARY, "in a row of its own for each block: its text as HTML, in gzip"),
    cupt=(BINARY, "in that row: its parses as cupt, in gzip"),
    problem=(STRING, "in a row of its own: why a parse was left out"),
)
BLOCKS = Table("blocks", 1, block=(BINARY, "some lines of a file, pickled on their way to another task"))

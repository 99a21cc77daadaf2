"""The tables of `classify`."""

import pyarrow as pa

from idiom_spark.schemas import BYTE, DOUBLE, INT, LONG, RANKINGS, SENTENCES, STRING, TYPES
from idiom_spark.schemas.table import Table
from idiom_spark.translations.tables import EXAMPLES

_ID = {"id": TYPES.columns["id"]}
_NAMES = {name: RANKINGS.columns[name] for name in ("expression", "pattern", "lemmas")}
_MARKS = (STRING, "the expression's code points in the text, as `3-8 12-15`: from 0, ends exclusive")
_CONTEXT = {"context": (STRING, "the occurrence with 30 words on each side"), "marks": _MARKS}
_LABEL = (STRING, "idiomatic or literal")

CONTEXTS = Table(
    "contexts",
    1,
    **_ID,
    **{name: SENTENCES.columns[name] for name in ("part", "line", "parse_id")},
    positions=(LONG, "as in OCCURRENCE"),
    **_CONTEXT,
    words=(STRING, "packed: the lowercased lemmas of the context's content words, without the expression's"),
)
OCCURRENCE_LINKS = Table(
    "occurrence_links",
    1,
    **CONTEXTS.only("id", "parse_id", "positions").columns,
    pairs=(
        pa.list_(pa.struct([("language", STRING), ("targets", STRING)])),
        "what its words are linked to in each pair",
    ),
    surprisal=(DOUBLE, "how unusually they are translated"),
)
_CLUSTER = {
    "cluster": (INT, "the cluster of contexts; 1 is the expression's largest"),
    "readings": (BYTE, "2 if the clusters are translated as two readings, 1 if not, null if too few are aligned"),
}
_OCCURRENCE = {
    "label": _LABEL,
    "surprisal": (DOUBLE, "how unusually this occurrence's words are translated; null if it is not aligned"),
    "typicality": (INT, "1 is the occurrence nearest to its cluster's centre"),
    **_CONTEXT,
}
_READING = {
    "reading": (STRING, "the cluster's label: idiomatic or literal"),
    "occurrences": (LONG, "the cluster's size"),
    "aligned": (LONG, "its different sentences that have a translation"),
    "entropy": (DOUBLE, "the translational entropy of its occurrences"),
    "entropy_corrected": (DOUBLE, "the same, less what a random cluster of its size has, plus the expression's"),
    "mean_surprisal": (DOUBLE, "of its occurrences"),
    "typical_words": (STRING, "the context words that most set it apart"),
    "translations": (STRING, "its commonest renderings, in the language with most pairs"),
}
CLUSTERED = Table(
    "clustered",
    1,
    **_ID,
    part=(LONG, "the corpus part; null for a guest, which is a use from outside the corpus"),
    line=(LONG, "where the sentence starts in its file, or the guest's number"),
    **_CLUSTER,
    **_OCCURRENCE,
    **_READING,
)
TOKEN_CLUSTERS = Table(
    "token_clusters", 1, **_NAMES, **_CLUSTER, **_OCCURRENCE, **{n: EXAMPLES.columns[n] for n in ("file", "line")}
)
READINGS = Table("readings", 1, **_NAMES, rank=RANKINGS.columns["rank"], **_CLUSTER, **_READING)
TOKEN_LABELS = Table(
    "token_labels",
    1,
    id=(STRING, "the input's id, or else its line"),
    expression=(STRING, "as the input names it"),
    label=(STRING, "idiomatic or literal; null if the text does not have the expression"),
    probability=(DOUBLE, "that the use is idiomatic"),
    method=(STRING, "the method that gave the label"),
    trained=(LONG, "the expression's labelled uses in the training set; null for a method without one"),
    text=(STRING, "the text, without tags"),
    marks=_MARKS,
)

"""The tables of `ngrams`."""

from idiom_spark.config.signals import ASSOCIATION, Measure
from idiom_spark.schemas import BINARY, DOUBLE, INT, LONG, SENTENCE_BLOCKS, STRING
from idiom_spark.schemas.listing import Listing
from idiom_spark.schemas.table import Table

MIN_SIZE, MAX_SIZE = 2, 5
MAX_FULL_TABLE = 3  # longer n-grams have only their words' margins counted, and not their whole contingency table

MEASURES = {
    "pmi": ASSOCIATION["pmi"],
    "npmi": Measure(1, "normalised PMI: 1 where the words only occur together"),
    "lmi": Measure(1, "PMI times the frequency"),
    "stc": Measure(1, "specific total correlation, which is how PMI extends to more than two words"),
    "sii": Measure(1, "specific interaction information, in bits"),
    **{name: ASSOCIATION[name] for name in ("t_score", "dice", "chi_squared", "log_likelihood")},
    "permutation_entropy": Measure(-1, "entropy of the orders that its words occur in, in nats"),
}
NEED_FULL_TABLE = ("sii", "chi_squared", "log_likelihood")

# Each margin's column, and the places of the words that it holds fixed.
SINGLES = {f"f{place + 1}": (place,) for place in range(MAX_SIZE)}
PAIRS = {"f12": (0, 1), "f13": (0, 2), "f23": (1, 2)}


def margins_of(size: int) -> dict[str, tuple[int, ...]]:
    singles = {name: places for name, places in SINGLES.items() if places[0] < size}
    return {"total": (), **singles, **(PAIRS if size == MAX_FULL_TABLE else {})}


TOKENS = Table(
    "tokens",
    1,
    **{name: SENTENCE_BLOCKS.columns[name] for name in ("part", "problem_line", "problem")},
    sentences=(LONG, "the sound sentences of a block"),
    words=(LONG, "their tokens"),
    tokens=(BINARY, "a cell with each token's packed `type`, and the `room` after it in its sentence"),
)
NGRAM_PIECES = Table(
    "ngram_pieces", 1, bucket=(INT, "a hash"), side=(STRING, "what the rows are"), data=(BINARY, "the rows")
)
_NGRAM = {
    "lemmas": (STRING, "the words' lemmas"),
    "expression": (STRING, "the most frequent wording; … marks a gap"),
    "tags": (STRING, "the most frequent word classes, such as A-N; null in plain text"),
    "n": (INT, "how many words it has"),
    "frequency": (LONG, "occurrences, repeated sentences included"),
}
_MARGINS = {
    "total": (LONG, "occurrences of all n-grams of this length"),
    **{name: (LONG, f"those of them that share its word {name[1]}") for name in SINGLES},
    **{name: (LONG, f"for a trigram, those that share its words {name[1]} and {name[2]}") for name in PAIRS},
}
_MEASURES = {name: (DOUBLE, measure.comment) for name, measure in MEASURES.items()}
COUNTED = Table("counted_ngrams", 1, **_NGRAM, permutation_entropy=_MEASURES["permutation_entropy"], **_MARGINS)
NGRAMS = Table("ngrams", 1, **_NGRAM, **_MEASURES, **_MARGINS)
LISTING = Listing(
    pattern="2-gram to 5-gram",
    score="the measure that `ngrams.by` names, negated if low values are the good ones",
    measures=MEASURES,
    more={"tags": _NGRAM["tags"]},
)

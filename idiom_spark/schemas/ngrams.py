"""The tables of `ngrams`."""

from idiom_spark.config.signals import ASSOCIATION, Measure
from idiom_spark.schemas import BYTE, DOUBLE, INT, LONG, SENTENCES, STRING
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
MARGINS = {"total": (), **SINGLES, **PAIRS}
TOKEN_SLOTS, WORD_SLOTS = ([f"{letter}{place + 1}" for place in range(MAX_SIZE)] for letter in "tw")
SENTENCE_PLACE = ["part", "line", "sentence"]


def margins_of(size: int) -> dict[str, tuple[int, ...]]:
    singles = {name: places for name, places in SINGLES.items() if places[0] < size}
    return {"total": (), **singles, **(PAIRS if size == MAX_FULL_TABLE else {})}


TOKENS = Table(
    "tokens",
    2,
    **SENTENCES.only("part", "line", "problem").columns,
    sentence=(INT, "the sentence's place in its line, from 0"),
    sentence_id=(LONG, "hash of `tokens`"),
    words=(INT, "how many tokens it has"),
    tokens=(STRING, "a line for each token, with its lemma, tag, form and spelling, separated by tabs"),
)
REPEATED_TOKENS = Table("repeated_tokens", 1, **TOKENS.only(*SENTENCE_PLACE).columns)
_COUNTS = {
    "frequency": (LONG, "occurrences, repeated sentences included"),
    "evidence": (LONG, "occurrences in different sentences, which is what the measures and margins count"),
}
TOKEN_NGRAMS = Table(
    "token_ngrams",
    1,
    n=(INT, "how many tokens it has"),
    **dict.fromkeys(TOKEN_SLOTS, (LONG, "hash of a token")),
    **dict.fromkeys(WORD_SLOTS, (LONG, "hash of the word that it counts as")),
    gaps=(BYTE, "a bit for each token that follows a gap"),
    token=(STRING, "if it has one token: that, as in `tokens`"),
    word=(STRING, "and the word that this token counts as"),
    **_COUNTS,
)
FREQUENCIES = Table(
    "ngram_frequencies",
    1,
    n=(INT, "how many words it has"),
    **dict.fromkeys(WORD_SLOTS, (LONG, "hash of a word")),
    **_COUNTS,
)
_NGRAM = {
    "lemmas": (STRING, "the words' lemmas"),
    "expression": (STRING, "the most frequent wording; … marks a gap"),
    "tags": (STRING, "the most frequent word classes, such as A-N; null in plain text"),
    "n": (INT, "how many words it has"),
    **_COUNTS,
}
_MARGINS = {
    "total": (LONG, "occurrences of all n-grams of this length"),
    **{name: (LONG, f"those of them that share its word {name[1]}") for name in SINGLES},
    **{name: (LONG, f"for a trigram, those that share its words {name[1]} and {name[2]}") for name in PAIRS},
}
_MEASURES = {name: (DOUBLE, measure.comment) for name, measure in MEASURES.items()}
NGRAMS = Table("ngrams", 2, **_NGRAM, **_MEASURES, **_MARGINS)
LISTING = Listing(
    pattern="2-gram to 5-gram",
    score="the measure that `ngrams.by` names, negated if low values are the good ones",
    measures=MEASURES,
    more={"tags": _NGRAM["tags"]},
)

"""What kind of expression each row is. `docs/ranking.md` has the rules in words."""

from pyspark.sql import Column
from pyspark.sql import functions as F

from idiom_spark.config import Ranking
from idiom_spark.measures.idiomaticity import (
    SUPPORT_VERB,
    content_words,
    has_noun_function,
    has_preposition,
    has_verb_and_noun,
    is_command,
    is_surely_no_support_verb,
    is_usual,
    literalness,
)

MAX_LITERAL_IDIOM, MAX_LITERAL_BINOMIAL, LONG_WORD = 0.55, 0.7, 12
# Where translations hardly ever keep the words, that outweighs this much of `idiom_score`; and more for a verb's noun
# in so many translations.
OPAQUE_LITERAL, OPAQUE_SCORE, SURELY_OPAQUE_SCORE, OPAQUE_ALIGNED = 0.15, 0.5, 4.0, 8
MOSTLY_LOST, ALWAYS_LOST = 0.35, 0.1
MIN_TERM_EXCLUSIVITY, MIN_TERM_LOG_LIKELIHOOD, MAX_TERM_ENTROPY, TECHNICAL_LETTERS = 0.2, 30.0, 1.0, 13


def kind(settings: Ranking) -> Column:
    """Of a row with its measures, its scores, and whether it `is_whole`."""
    return (
        F.when(is_command(), "other")
        .when(_is_name(), "name")
        .when(~F.col("is_whole"), "other")
        .when(_is_term(), "term")
        .when(_is_idiom(settings), "idiom")
        .when(_is_support_verb(settings), "svc")
        .otherwise("other")
    )


def _surely(condition: Column) -> Column:
    """A measure that is missing decides nothing."""
    return F.coalesce(condition, F.lit(False))


def _is_literal() -> Column:
    """A binomial such as `Vor- und Nachteile` is fixed by its order, even if its words can be translated."""
    return _surely(literalness() > F.when(is_usual("coordinated"), MAX_LITERAL_BINOMIAL).otherwise(MAX_LITERAL_IDIOM))


def _is_opaque() -> Column:
    return has_verb_and_noun() & _surely((literalness() <= OPAQUE_LITERAL) & (F.col("aligned") >= OPAQUE_ALIGNED))


def _is_figurative(settings: Ranking) -> Column:
    """The cue `support_verb` weighs much, so a score that is high all the same outweighs a doubtful value."""
    is_high = F.col("idiom_score") >= settings.min_idiom_score
    is_outweighed = is_high & _surely(literalness() <= MOSTLY_LOST) & (is_usual("definite") | has_preposition())
    # A support verb's noun bears the meaning, so it is not both a plain, definite thing and lost: `ums Leben kommen`.
    is_outweighed |= is_usual("definite") & _surely((literalness() <= ALWAYS_LOST) & (F.col("abstract_noun") == 0))
    return (F.col("figurativeness") >= settings.min_figurativeness) | is_surely_no_support_verb() | is_outweighed


def _is_complete() -> Column:
    """A phrase that always goes on, as `im Laufe` does, is a preposition at best."""
    goes_on = is_usual("continued", 0.6) & ~is_usual("coordinated")
    return is_usual("verb") | ~(goes_on | is_usual("dangling"))


def _is_name() -> Column:
    is_more = is_usual("verb") | is_usual("dangling") | is_usual("prepositional") | is_usual("clausal")
    return is_usual("name") & ~is_more


def _longest_word() -> Column:
    return F.array_max(F.transform(content_words("NA"), lambda word: F.length(word) - 2))


def _is_term() -> Column:
    """A term is one thing, and so has one translation. No picture is made of very long words."""
    is_technical = _longest_word() >= TECHNICAL_LETTERS
    is_compound = (F.size(content_words("NEA")) == F.size("words")) & (F.col("pattern") != "N-PP")
    is_steady = _is_literal() | ~_surely(F.col("entropy_corrected") > MAX_TERM_ENTROPY)
    is_bound = (F.col("exclusivity") >= MIN_TERM_EXCLUSIVITY) & (F.col("log_likelihood") >= MIN_TERM_LOG_LIKELIHOOD)
    is_thing = is_usual("nominal") & has_noun_function()
    return is_thing & _is_complete() & _surely(is_bound & (is_technical | (is_compound & is_steady)))


def _is_idiom(settings: Ranking) -> Column:
    bonus = F.when(_is_opaque(), SURELY_OPAQUE_SCORE).when(literalness() <= OPAQUE_LITERAL, OPAQUE_SCORE).otherwise(0)
    is_high = F.col("idiom_score") + bonus >= settings.min_idiom_score
    # Without a noun there is no picture, and `noch einmal` or `so machen` only join two everyday words.
    has_noun = F.size(content_words("NE")) > 0
    is_binomial = is_usual("coordinated") & (~is_usual("verb") | (F.size(content_words("AR")) > 1))
    is_marked = has_noun | is_binomial | is_usual("prepositional") | is_usual("particle")
    # Nor is there one in `während seiner Abwesenheit`, or where any word may fill a place: `um … Uhr`.
    is_abstract = ~is_usual("verb") & _surely((F.col("abstract_noun") > 0) | (_longest_word() >= LONG_WORD))
    is_marked &= ~is_abstract & ~F.col("expression").contains("…")
    return is_high & is_marked & _is_complete() & ~_is_literal() & (_is_figurative(settings) | ~has_verb_and_noun())


def _is_support_verb(settings: Ranking) -> Column:
    """Where `figurativeness` is undecided, a noun that translations keep beside a verb that they lose settles it."""
    is_fixed = F.col("score") >= F.when(_is_opaque(), min(settings.min_score, 0)).otherwise(settings.min_score)
    is_undecided = settings.min_figurativeness - F.col("figurativeness") > SUPPORT_VERB[0]
    is_light = _is_literal() & _surely(F.col("verb_literal_share") < 0.5) & (F.size(content_words("NEVAR")) == 2)
    return has_verb_and_noun() & is_fixed & (~_is_figurative(settings) | (is_undecided & is_light))

"""`idiom_score`, which puts the expressions of all patterns into one list."""

from collections.abc import Mapping
from functools import reduce
from operator import add, or_

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from idiom_spark.candidates.types import EXPRESSION, first_of_class
from idiom_spark.config import SEQUENCE
from idiom_spark.config.cues import CUES, FITTED
from idiom_spark.execution.sums import weighted_mean
from idiom_spark.schemas.packed import class_of
from idiom_spark.text.languages import Language, load_language

# With this many aligned uses, a measure of translation counts half.
HALF_ALIGNED = 2
# A cue that is not fitted grows from nothing to its full weight between these values.
# Those of the last are distances below `min_figurativeness`.
WORD_FOR_WORD, OPAQUE, SAME_GOVERNOR, DECLINED, CLAIMED = (0.4, 1.0), (0.6, 0.2), (0.1, 0.3), (0.3, 0.7), (0.4, 0.7)
DISCONNECTED, ALWAYS, SAME_NEIGHBOUR, CONTINUED = (0.6, 0.2), (0.8, 1.0), (0.4, 0.7), (0.7, 0.95)
SUPPORT_VERB = (-0.25, 1.05)
FIGURATIVE_GAIN = 0.07  # on that scale, so that the verbs' idioms keep their place among the others
# An expression is overshadowed by a rival that shares words with this share of its uses, and stands higher. Standing
# is the score with a bonus for each word and for frequency. A rival that scores far lower has no standing.
RIVAL_SHARE, WORD_BONUS, FREQUENCY_BONUS, FAR_LOWER = 0.65, 1.0, 0.5, 1.0
LOST_NOUN, MIN_NOUN_FUNCTION = 0.3, 0.3


def is_usual(trait: str, share: float = 0.5) -> Column:
    return F.coalesce(F.col(f"{trait}_share") >= share, F.lit(False))


def has_verb_and_noun() -> Column:
    """Only such an expression can be a support-verb construction."""
    noun = F.coalesce(first_of_class("words", "N"), first_of_class("words", "E"))
    return first_of_class("words", "V").isNotNull() & noun.isNotNull() & ~is_usual("clausal")


def has_noun_function() -> Column:
    """Often a subject, an object or an attribute, or after a preposition. `letzten Endes` never is. True if unknown."""
    share = F.col("argument_share") + F.col("attribute_share") + F.col("stranded_share")
    return F.coalesce(share >= MIN_NOUN_FUNCTION, F.lit(True))


def literalness() -> Column:
    """How often the words are translated as usual. A verb says least, since even a plain collocation changes it."""
    parts = F.coalesce("part_literal_share", "verb_literal_share")
    return 0.7 * parts + 0.3 * F.col("literal_share")


def _ramp(value: Column, bounds: tuple[float, float]) -> Column:
    """From 0 at the first bound to 1 at the second, and 0 for a missing value."""
    return F.least(F.greatest((value - bounds[0]) / (bounds[1] - bounds[0]), F.lit(0.0)), F.lit(1.0))


def content_words(classes: str) -> Column:
    return F.filter("words", lambda word: class_of(word).isin(*classes))


def has_preposition() -> Column:
    return (F.size(content_words("P")) > 0) & ~is_usual("dangling")


def is_surely_no_support_verb() -> Column:
    """A support verb has one noun and nothing else. If that has an article, translations keep it."""
    loses_noun = F.coalesce(literalness() <= LOST_NOUN, F.lit(False))
    return (F.size(content_words("NEVAR")) > 2) | (is_usual("article") & loses_noun)


def _is_one_word(language: Language) -> Column:
    is_joined = (F.col("pattern") == "V-Prt") & F.lit(language.particle_prefix)
    has_two_words = F.col("expression").rlike(r"\pL\pM*\pL.*[ '’-].*\pL|\pL.*[ '’-].*\pL\pM*\pL")
    return is_joined | (~has_two_words & F.lit(language.spaces))


def _picture() -> Column:
    """`unter die Lupe nehmen`: the more of a scene the words set, the more it means that translations lose them."""
    scene = F.coalesce("definite_share", F.lit(0.0)) * (1 + has_preposition().cast("int"))
    scene += (F.size(content_words("NEVAR")) > 2).cast("int")
    is_plain = has_verb_and_noun() & ~(F.col("abstract_noun") > 0).eqNullSafe(True)
    return F.when(is_plain, scene * _ramp(literalness(), OPAQUE))


def is_command() -> Column:
    """Taggers take the verb that opens a command or a question for a noun."""
    return is_usual("nominal") & is_usual("initial", 0.8)


def _lacks_head() -> Column:
    lacks_verb = _ramp(F.col("same_governor"), SAME_GOVERNOR) * F.col("prepositional_share")
    # A parser that misses the verb or the phrase leaves these of a longer or a better expression.
    is_rest = (F.col("pattern") == SEQUENCE) | ~is_usual("verb")
    rest = F.when(is_rest, _ramp(F.col("claimed_share"), CLAIMED))
    no_phrase = F.when(~is_usual("coordinated") & ~is_usual("dangling"), _ramp(F.col("connected_share"), DISCONNECTED))
    is_stranded, before = ~is_usual("verb") & is_usual("stranded"), F.col("same_before")
    lacks_start = F.greatest(
        F.when(is_stranded, _ramp(before, SAME_NEIGHBOUR)),
        F.when(F.col("pattern") == SEQUENCE, _ramp(before, ALWAYS)),
        _ramp(F.col("modified_share"), ALWAYS),
    )
    declined = _ramp(F.col("declined_share"), DECLINED)
    return F.greatest(lacks_verb, declined, rest, no_phrase, lacks_start, is_command().cast("int"))


def _has_slot_after(language: Language) -> Column:
    """Whether the headword has a slot for what follows its words. A verb that comes last has its slots before them."""
    headword = F.col("expression")
    found = headword.contains if language.verb_last else headword.endswith
    return reduce(or_, (found(before + slot) for slot in language.slots.values() for before in " /"), F.lit(False))


def _lacks_end(language: Language) -> Column:
    """`dans le but`, `insister sur le fait`. What follows a slot, or a verb by itself, is no part of the headword."""
    may_go_on = ~is_usual("verb") | (is_usual("continued", 0.6) & ~_has_slot_after(language))
    is_phrase = is_usual("prepositional") & ~is_usual("verb") & ~is_usual("dangling")
    return F.greatest(
        F.when(may_go_on, _ramp(F.col("same_after"), SAME_NEIGHBOUR)),
        F.when(is_phrase, _ramp(F.col("continued_share"), CONTINUED)),
    )


def cues(scored: DataFrame, min_figurativeness: float, language: str) -> DataFrame:
    """Each cue, on a scale where 0 is usual or unknown. `overshadowed` depends on the weights, and comes later."""
    parts = content_words("NEAR")
    is_one_governor = (F.size(content_words("NEVAR")) <= 1) & first_of_class("words", "N").isNull()
    derived = {
        "sequence": (F.col("pattern") == SEQUENCE).cast("double"),
        "government": F.col("dangling_share") * is_one_governor.cast("int"),
        "rarity": 1 / F.sqrt("evidence"),
        "exclusivity": F.ln("exclusivity"),
        "word_length": F.try_divide(F.length(F.array_join(parts, "")), F.size(parts)) - 2,
    }
    rows, once = scored.withColumns(derived), F.lit(1)
    relative = [name for name, cue in FITTED.items() if cue.usual is None]
    moments = rows.agg(
        *(weighted_mean(F.col(name) ** power, once).alias(f"{name}_{power}") for name in relative for power in (1, 2))
    )

    def centred(name: str) -> Column:
        cue, value, aligned = FITTED[name], F.col(name), F.col("aligned")
        if cue.usual is None:
            variance = F.col(f"{name}_2") - F.col(f"{name}_1") ** 2
            value = (value - F.col(f"{name}_1")) / F.sqrt(F.when(variance > 1e-6, variance))
        else:
            value -= cue.usual
        return value * aligned / (aligned + HALF_ALIGNED) if cue.noisy else value

    support_verb = _ramp(min_figurativeness - F.col("figurativeness"), SUPPORT_VERB) - FIGURATIVE_GAIN
    support_verb = F.when(is_surely_no_support_verb(), F.least(support_verb, F.lit(0.0))).otherwise(support_verb)
    unfitted = {
        "picture": _picture(),
        "support_verb": F.when(has_verb_and_noun(), support_verb),
        "word_for_word": _ramp(literalness(), WORD_FOR_WORD),
        "one_word": _is_one_word(load_language(language)).cast("double"),
        "lacks_head": _lacks_head(),
        "lacks_end": _lacks_end(load_language(language)),
    }
    columns = {name: centred(name) for name in FITTED} | unfitted
    # Function words add half, and none if they only tie the expression into its clause.
    own = 1 - F.least(F.col("clausal_share") + F.col("dangling_share") * (1 - F.col("verb_share")), F.lit(1.0))
    content = F.size(content_words("NEVAR"))
    bonus = WORD_BONUS * (content + own * (F.size("words") - content) / 2) + FREQUENCY_BONUS * F.ln("evidence")
    values = (F.coalesce(value, F.lit(0.0)).alias(name) for name, value in columns.items())
    return rows.crossJoin(F.broadcast(moments)).select(
        "id", *EXPRESSION, "rivals", "rival_shares", bonus.alias("bonus"), *values
    )


def idiom_signals(cues: DataFrame, weights: Mapping[str, float]) -> DataFrame:
    """What each cue adds to `idiom_score`."""
    own = {name: weights.get(name, 0.0) * F.col(name) for name in CUES if name in cues.columns}
    # That `put into practice` is no idiom does not make its piece `into practice` the better expression.
    rows = cues.withColumns(own).withColumn("sum", reduce(add, (F.col(name) for name in own if name != "support_verb")))
    rivals = rows.select(
        F.col("id").alias("rivals"), F.col("sum").alias("rival_sum"), F.col("bonus").alias("rival_bonus")
    )
    lead = F.col("rival_sum") - F.col("sum")
    overshadowed = (
        rows.select("id", "sum", "bonus", F.inline(F.arrays_zip("rivals", "rival_shares")))
        .where(F.col("rival_shares") >= RIVAL_SHARE)
        .join(rivals, "rivals", "inner")
        .where((lead + F.col("rival_bonus") > F.col("bonus")) & (lead > -FAR_LOWER))
        .select("id", F.lit(weights.get("overshadowed", 0.0)).alias("overshadowed"))
        .distinct()
    )
    return rows.join(overshadowed, "id", "left").fillna(0.0, "overshadowed")


def idiom_score() -> Column:
    """The sum of a row of `idiom_signals`."""
    return reduce(add, map(F.col, CUES))

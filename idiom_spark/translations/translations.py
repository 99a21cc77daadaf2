"""The stages that find translations and shortlist their examples."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from idiom_spark.candidates.types import by_key
from idiom_spark.config import MAX_PATTERN_WORDS
from idiom_spark.corpus.links import with_occurrences
from idiom_spark.corpus.repeats import without_repeats
from idiom_spark.execution.arrays import Array, Coded, Groups, first_by, lists, marked, mixed, offsets_by, places
from idiom_spark.execution.broadcasts import Lookup
from idiom_spark.schemas.packed import SEPARATOR, position_of, words_of
from idiom_spark.translations.counting import use_ids
from idiom_spark.translations.entries import SURE, best_listed, find_translations
from idiom_spark.translations.grammar import Grammar, load_grammar
from idiom_spark.translations.headwords import Headword
from idiom_spark.translations.lexicon import Lexicon, lexicon_of
from idiom_spark.translations.marks import pair_texts
from idiom_spark.translations.shortlist import CHOICES_PER_EXAMPLE, flaws, shortlist
from idiom_spark.translations.spans import LINKED_REACH, Spans
from idiom_spark.translations.tables import TRANSLATED_USES
from idiom_spark.translations.tokens import numbered
from idiom_spark.translations.uses import Uses
from idiom_spark.translations.votes import vote

_ABOUT = ("headword", "own_words", "pattern", "kind", "usage", "language")
_USE = ("expression", "parse_id", "positions", "size", "pair", "words", "target", "written", "links", "sample")
ORDER = ("language", "luck", "target", "parse_id", "positions", "pair")
OVERSAMPLING = 1.3
LONG_TARGET = 150  # characters


def _luck() -> Column:
    """From 0 to 1. A short target is more likely to be read, as it has better links and makes a better example."""
    shortness = F.least(F.octet_length("target") / LONG_TARGET, F.lit(1))
    return F.pmod(F.xxhash64("target", "own_words"), F.lit(2**30)) / 2**30 * shortness


def sampled_uses(pairs: DataFrame, covered: DataFrame) -> DataFrame:
    """Enough uses of each covered expression in each language to take its sample from. No others are shuffled."""
    about = "expression", "headword", "pattern", "kind", "usage", F.array_join("words", SEPARATOR).alias("own_words")
    sample = F.ceil(F.col("depth") * F.log2(F.col("aligned") + 1))
    keys = by_key(covered.select(*about, "keys", "depth", F.inline("aligned")), "*").select(
        *("key", "expression", *_ABOUT[:-1], "aligned"),
        F.col("language").alias("counted_in"),
        F.size(words_of(F.col("key"))).alias("size"),
        sample.alias("sample"),
    )
    is_lucky = _luck() * F.col("aligned") < OVERSAMPLING * F.col("sample")
    return with_occurrences(pairs, keys).where((F.col("language") == F.col("counted_in")) & is_lucky)


def translated_uses(uses: DataFrame, words: Callable[[], Lookup], source_language: str, examples: int) -> DataFrame:
    """The `sample` of each expression's uses, with their translations. A few are shortlisted as examples."""

    def kernel(rows: pa.RecordBatch) -> Iterator[pa.RecordBatch]:
        return read_sample(rows, partial(lexicon_of, words()), load_grammar(source_language), examples)

    return TRANSLATED_USES.from_groups(rows_to_read(uses), "expression", kernel, ORDER)


def rows_to_read(uses: DataFrame) -> DataFrame:
    """What `samples` needs. It takes each expression's rows in the ORDER."""
    place = F.col("file").alias("target_file"), F.col("cited_line").alias("target_line")
    return uses.select(*_ABOUT, *_USE, *place, _luck().alias("luck"))


def read_sample(
    rows: pa.RecordBatch, lexicons: Callable[[str], Lexicon], grammar: Grammar, examples: int
) -> Iterator[pa.RecordBatch]:
    """The TRANSLATED_USES of whole expressions."""
    return (_use_rows(uses, examples) for uses in samples(rows, lexicons, grammar))


def samples(rows: pa.RecordBatch, lexicons: Callable[[str], Lexicon], grammar: Grammar) -> Iterator[Uses]:
    """One for each language. A target that stands beside several sources is one piece of evidence, and is read once."""
    groups = Groups.runs(rows["expression"].to_numpy(), Coded.of(rows["language"]).codes)
    different = Groups.runs(groups.of, Coded.of(rows["target"]).codes).first()
    read = different[places(groups.of[different]) < rows["sample"].to_numpy()[different]]
    rows, group = rows.take(read), groups.of[read]
    languages = Coded.of(rows["language"])
    for code, language in enumerate(languages.values):
        own = np.flatnonzero(languages.codes == code)
        pairs, expression = rows.take(own), Groups.runs(group[own])
        about = (pairs[name].take(expression.first()).to_pylist() for name in _ABOUT[:-1])
        headwords = [
            Headword(grammar, text, words.split(SEPARATOR), *more) for text, words, *more in zip(*about, strict=True)
        ]
        yield Uses(pairs, expression.of, headwords, lexicons(language))


def _use_rows(uses: Uses, examples: int) -> pa.RecordBatch:
    """Those that have a translation or are shortlisted."""
    found, tokens, pairs = find_translations(vote(uses)), uses.tokens, uses.tokens.pairs
    listed = [(rank, each) for own in found.translations for rank, each in enumerate(best_listed(own), start=1)]
    votes = found.votes
    of_phrase, number = np.full(len(votes.models.verb), -1), np.full(uses.size, -1)
    for at, (_, each) in enumerate(listed):
        of_phrase[each.phrases] = at
    number[votes.spans.use] = of_phrase[votes.phrases.of]
    span, token = votes.spans.tokens()
    span = np.concatenate([span, *(np.flatnonzero(each >= 0) for each in found.beside)])
    use, token = votes.spans.use[span], np.concatenate([token, *(each[each >= 0] for each in found.beside)])
    use, token = use[number[use] >= 0], token[number[use] >= 0]
    patterns = _patterns(votes.models[np.array([each.phrases[0] for _, each in listed], np.int64)], number[use], token)
    linked = np.flatnonzero(uses.is_touched & (number < 0)[tokens.sentence])
    use, token = np.append(use, tokens.sentence[linked]), np.append(token, linked)
    marks, flaw = tokens.marks(use, token, uses.size), flaws(uses, use, token)
    rank = np.array([*(rank for rank, _ in listed), 0])[number]
    is_example = shortlist(uses, rank, flaw, marks.is_valid().to_numpy(zero_copy_only=False), examples)

    is_first = marked(first_by(number[number >= 0], np.flatnonzero(number >= 0), len(listed)), uses.size)
    own, once = pa.array(number, mask=number < 0), pa.array(number, mask=~is_first)
    text = pa.array([each.text for _, each in listed], pa.string()).take(own)
    confidence = pa.array([each.confidence for _, each in listed], pa.float64()).take(once)
    shown = pair_texts(pairs.filter(is_example)).to_pylist(), text.filter(is_example).fill_null("").to_pylist()
    targets = pa.array(list(map(tokens.lexicon.with_capitals, *shown)), pa.string())
    return TRANSLATED_USES.taken(
        pairs,
        use=use_ids(pairs["expression"].to_numpy(), pairs),
        rank=pa.array(rank, mask=rank == 0),
        translation=text,
        count=pa.array([each.count for _, each in listed], pa.int64()).take(once),
        confidence=confidence,
        sure=pc.greater_equal(confidence, SURE),
        target_marks=marks,
        target=targets.take(pa.array(np.cumsum(is_example) - 1, mask=~is_example)),
        flaw=pa.array(flaw, mask=~is_example),
        **{name: column.take(once) for name, column in patterns.items()},
    ).filter(is_example | (number >= 0))


def _patterns(models: Spans, translation: Array, shown: Array) -> dict[str, pa.Array]:
    """For each translation, what `counting` looks for. `shown` are the tokens of its uses."""
    tokens, size, (model, token) = models.uses.tokens, len(models.verb), models.tokens()

    def keys(owner: Array, token: Array) -> pa.Array:
        different = np.sort(numbered(mixed(owner, tokens.key[token])).first())
        different = different[np.argsort(owner[different], kind="stable")]
        return lists(pa.array(tokens.key[token[different]].view(np.int64)), offsets_by(owner[different], size))

    is_main = tokens.is_content[token] | (models.having(tokens.is_content) == 0)[model]
    is_needed = is_main | ~models.uses.are_articles()[token]
    reach = np.where(models.is_verbal, LINKED_REACH, models.stop - models.start + 1)
    columns = {"main": keys(model[is_main], token[is_main]), "needed": keys(model[is_needed], token[is_needed])}
    return columns | {"cited": keys(np.append(model, translation), np.append(token, shown)), "reach": pa.array(reach)}


def source_shortlist(sentences: DataFrame, repeats: DataFrame, covered: DataFrame, examples: int) -> DataFrame:
    """The shortlist of a corpus without alignments."""
    occurrences = without_repeats(sentences, repeats).select("parse_id", F.inline("occurrences"))
    found = occurrences.join(F.broadcast(by_key(covered, "expression")), "key", "inner")
    different = found.select("expression", "size", "parse_id", "positions").distinct()
    # How far into its sentence an expression reaches, in steps of 8 words, is the only hint of length at hand.
    reach = F.shiftright(F.greatest(*(position_of(F.col("positions"), slot) for slot in range(MAX_PATTERN_WORDS))), 3)
    wanted = 3 * CHOICES_PER_EXAMPLE * examples  # more than with pairs, as the hint is so rough
    place = F.row_number().over(Window.partitionBy("expression").orderBy(reach, "parse_id", "positions"))
    return untranslated(different.withColumn("place", place).where(F.col("place") <= wanted))


def untranslated(occurrences: DataFrame) -> DataFrame:
    """Occurrences as rows of a shortlist that has only the source's side."""
    source = "expression", "size", "positions", "parse_id"
    return TRANSLATED_USES.conform(
        occurrences.select(*source, *(F.lit(None).alias(name) for name in TRANSLATED_USES.null_but(*source)))
    )

"""Which phrases are listed as translations, and which passages are shortlisted to illustrate them."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from idiom_spark.execution.arrays import Array, best, marked, offsets_by, places
from idiom_spark.translations.cores import Cores, find_cores
from idiom_spark.translations.grammar import load_grammar
from idiom_spark.translations.marks import target_marks
from idiom_spark.translations.passages import LIGHT, Passages, numbered, read_passages, shared, sums
from idiom_spark.translations.tables import TRANSLATED_USES
from idiom_spark.translations.wording import word_cores
from idiom_spark.translations.words import Words

MAX_TRANSLATIONS = 10
MIN_SHARE_OF_FIRST = 0.02
CHOICES_PER_EXAMPLE = 4
SURE = 0.7


def entry_rows(rows: pa.RecordBatch, words: Words, examples: int) -> pa.RecordBatch:
    """The TRANSLATED_USES of whole expressions in one language. `rows` are their uses, by expression."""
    language = rows["language"][0].as_py()
    passages = read_passages(rows, words, load_grammar(language))
    cores = find_cores(passages)
    worded = word_cores(passages, cores)

    # Different cores may read the same. Numbers follow the alphabet, which settles ties.
    alphabetical = pc.rank(worded.texts, tiebreaker="dense").to_numpy().astype(np.int64)
    entry = numbered(passages.group, alphabetical[worded.phrase])
    evidence = sums(passages.row, cores.evidence * cores.chosen)
    count, rank = _ranks(passages, entry, _flaws(passages, cores), evidence)

    order = rows["order"].to_numpy()
    place = places(entry, ~worded.is_typical, order)
    is_listed = rank > 0
    has_none = ~marked(passages.group[is_listed], len(entry))[passages.group]
    room = np.where(rank == 1, 2, 1) * CHOICES_PER_EXAMPLE
    turn = np.where(is_listed, (place // room) * examples + rank, np.iinfo(np.int32).max)
    is_near_top = places(passages.group, turn, place, order) < CHOICES_PER_EXAMPLE * (examples + 1)
    is_shortlisted = is_near_top & (is_listed | has_none) | is_listed & (place == 0)
    shown = np.where(is_listed[passages.row], worded.shown, passages.linked)
    at = (np.arange(len(shown)) - passages.offsets[passages.row] + rows["start"].to_numpy()[passages.row])[shown]
    own = np.split(at, offsets_by(passages.row[shown], len(rows))[1:-1])
    tokens = (target.split(" ") for target in rows["target"].to_pylist())
    confidence = (count - 0.5) / (count + 1)
    return TRANSLATED_USES.taken(
        rows,
        rank=pa.array(rank, mask=~is_listed),
        translation=worded.texts.take(pa.array(worded.phrase, mask=~is_listed)),
        count=pa.array(count, mask=~is_listed | (place > 0)),
        confidence=confidence,
        sure=confidence >= SURE,
        target_marks=list(map(target_marks, rows["text"].to_pylist(), tokens, own)),
        target=pc.if_else(is_shortlisted, rows["text"], None),
        flaw=0,
    )


def _flaws(passages: Passages, cores: Cores) -> Array:
    """By passage: 0 for a whole translation, 1 for one that may be a fragment, 2 for none or one without its verb."""
    tokens, size = np.flatnonzero(cores.chosen), len(cores.kind)
    row = passages.row[tokens]
    length = np.bincount(row, minlength=size)
    alone, weight = length[row] == 1, passages.weight[row]
    word = numbered(passages.group[row], passages.lemma[tokens])
    has_company = shared(word, weight * ~alone) > shared(word, weight * alone)
    is_light = passages.nominal[row] & (passages.verbness[tokens] == LIGHT)
    is_fragment = marked(row[alone & (has_company | is_light)], size)
    lacks_verb = passages.verbal & ~marked(passages.row[cores.head], size)
    return np.where((length == 0) | lacks_verb, 2, is_fragment)


def _ranks(passages: Passages, entry: Array, flaws: Array, evidence: Array) -> tuple[Array, Array]:
    """By passage: its entry's count, and its rank, or 0 if it is not listed."""
    first = best(entry, flaws, -evidence)
    group, flaw, count = passages.group[first], flaws[first], sums(entry, passages.weight)
    # What occurs once is mostly noise. It, and after it the fragments, are a last resort.
    tier = 2 * flaw + (count == 1)
    place = places(group, tier, -count, -evidence[first])
    top = best(group, place)[group]
    is_sound = (tier == 0) & (count >= MIN_SHARE_OF_FIRST * count[top]) & (place < MAX_TRANSLATIONS)
    return count[entry], np.where(is_sound | (place == 0) & (flaw < 2), place + 1, 0)[entry]

"""Lemmas that are errors, such as `Herzen` beside `Herz`, and what they should be."""

import re
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import simplemma
from pyspark.sql import DataFrame

from idiom_spark.candidates.keys import class_names_of
from idiom_spark.corpus.exchange import PIECES, gather, in_one_task, pieces, scatter_cells
from idiom_spark.execution.arrays import Coded, best, hashes, hashes_of
from idiom_spark.execution.cells import summed
from idiom_spark.schemas import VOCABULARY
from idiom_spark.schemas.packed import SEPARATOR
from idiom_spark.text.languages import Language, load_language

MIN_REPAIR_SHARE = 2 / 3

# Every task holds the repairs, so on a huge corpus the rarest words go without.
MAX_REPAIRS = 200_000


def vocabulary(tallies: DataFrame, language: str, buckets: int) -> DataFrame:
    """Each word of any expression, repaired.

    A form belongs to the lemma that it most often got, and real words outvote made-up ones. A lemma is an error if
    most of its tokens have forms that belong to one other lemma.
    """

    def cut(forms: pa.RecordBatch) -> Iterator[pa.RecordBatch]:
        return pieces("forms", forms, hashes(_folded(forms)), buckets)

    def by_form(forms: pa.RecordBatch) -> Iterator[pa.RecordBatch]:
        forms = summed(forms, ["word", "form"])
        written = zip(forms["word"].to_pylist(), forms["form"].to_pylist(), strict=True)
        readings, is_known = zip(
            *(_reading(word, form, load_language(language)) for word, form in written), strict=True
        )
        reading, form = Coded.of(pa.array(readings)).alphabetical(), Coded.of(_folded(forms)).codes
        winner = best(form, ~np.array(is_known), -forms["count"].to_numpy(), reading.codes)[form]
        votes = pa.record_batch({"word": forms["word"], "winner": reading[winner].strings(), "count": forms["count"]})
        return pieces("votes", votes, hashes_of(votes["word"]), buckets)

    def by_word(votes: pa.RecordBatch) -> Iterator[pa.RecordBatch]:
        votes = summed(votes, ["word", "winner"])
        word, count = Coded.of(votes["word"]), votes["count"].to_numpy()
        top, total = best(word.codes, -count), np.bincount(word.codes, count).astype(np.int64)
        repaired = pc.if_else(count[top] > MIN_REPAIR_SHARE * total, votes["winner"].take(top), word.dictionary)
        words = VOCABULARY.batch(len(top), word=word.dictionary, repaired=repaired, count=total)
        return pieces("words", words, hashes(repaired), buckets)

    def by_repaired(words: pa.RecordBatch) -> Iterator[pa.RecordBatch]:
        same = Coded.of(words["repaired"]).codes
        yield VOCABULARY.taken(words, count=np.bincount(same, words["count"].to_numpy()).astype(np.int64)[same])

    votes = gather([scatter_cells(tallies, "forms", cut)], by_form, PIECES, buckets)
    return gather([gather([votes], by_word, PIECES, buckets)], by_repaired, VOCABULARY, buckets)


def repairs(vocabulary: DataFrame) -> str:
    """What `Repairs` takes."""

    def most_used(rows: pa.RecordBatch) -> pa.RecordBatch:
        wrong = rows.filter(pc.not_equal(rows["word"], rows["repaired"]))
        return wrong.sort_by([("count", "descending"), ("word", "ascending")])[:MAX_REPAIRS]

    rows = VOCABULARY.collect(in_one_task(vocabulary, list(VOCABULARY.columns), most_used, most_used, VOCABULARY))
    return SEPARATOR.join(pc.binary_join_element_wise(rows["word"], rows["repaired"], SEPARATOR).to_pylist())


def _folded(forms: pa.RecordBatch) -> pa.Array:
    """Each form with its class, whatever its case, and with ss for ß."""
    form = pc.replace_substring(pc.utf8_lower(forms["form"]), "ß", "ss")
    return pc.binary_join_element_wise(form, class_names_of(forms["word"]), "/")


def _reading(word: str, form: str, language: Language) -> tuple[str, bool]:
    """The word, or the dictionary's where the parser's is none, and whether that is a real word."""
    lemma, word_class = word[:-2], word[-2:]
    if not language.lemma_check or word_class not in ("/N", "/V", "/A") or not form:
        return word, False
    if word_class != "/A" and _is_lemma(lemma, word_class, language):
        return word, True
    if not simplemma.is_known(form, lang=language.code):
        return word, lemma == form
    proposed = simplemma.lemmatize(form, lang=language.code)
    if word_class == "/A":
        # The dictionary takes a participle back to its verb.
        stem = re.sub(language.lemma_check["adjective_ending"], "", form)
        is_verb = proposed != stem and proposed.endswith(language.lemma_check["infinitive_ending"])
        return (stem if is_verb else proposed.lower()) + word_class, True
    if proposed[:1].isupper() == lemma[:1].isupper() and _is_lemma(proposed, word_class, language):
        return proposed + word_class, True
    return word, lemma == form


def _is_lemma(text: str, word_class: str, language: Language) -> bool:
    if not simplemma.is_known(text, lang=language.code):
        return False
    base = simplemma.lemmatize(text, lang=language.code)
    if word_class == "/N":
        # The dictionary ignores a capital, so it knows `Palm` if it knows the verb form `palm`.
        # It takes an infinitive that is used as a noun for a plural: `zum Tragen kommen`.
        return base == text or (base[:1].isupper() and _is_lemma(text.lower(), "/V", language))
    # `gelangen` is a form of `gelingen`, but only a verb of its own has a present participle.
    has_participle = simplemma.is_known(text + language.lemma_check["present_participle_ending"], lang=language.code)
    return text.endswith(language.lemma_check["infinitive_ending"]) and (base == text or has_participle)
